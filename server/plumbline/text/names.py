"""Hiding politicians, parties and political sides from an encoder, by a list.

Two sentences that differ only in a listed name reach the encoder as the same text, so their verdicts cannot differ.
"""

import re
from collections.abc import Iterator
from datetime import date

from pydantic import BaseModel

from plumbline.text.spans import Edit, Span

# Ordinary words to a pretrained encoder, and without a side in today's politics.
PERSON = "Smith"
PARTY = "Whig"

_SIDES = {
    PARTY: r"(?:Democrat(?:ic|s)?|Republicans?|GOP|G\.O\.P\.|Dems?|Labour|Tory|Tories|Liberal Democrats?|Lib Dems?"
    r"|DEMOCRAT(?:IC|S)?|REPUBLICANS?|DEMS|democrats?|republicans?)(?: (?i:party))?|(?:Conservative|Liberal) Party",
    "WNC": r"[DR]NC",
    "W": r"(?<=[( ])[DR](?=-[A-Z]|\))",
    "liberal": r"(?i:(?:liberal|conservative|progressive)s?)",
    "left-wing": r"(?i:(?:left|right)[- ]?wing)",
    "far-left": r"(?i:far[- ](?:left|right))",
    "left-leaning": r"(?i:(?:left|right)-leaning)",
}
_SIDE = re.compile(r"(?<!\w)(?:" + "|".join(f"({pattern})" for pattern in _SIDES.values()) + r")(?!\w)")
_REPLACEMENTS = list(_SIDES)

_CAPITALISED = r"(?:[A-Z]\.|(?:[OD]')?[A-ZÀ-Þ][^\W\d_]*)"
_NAME_PART = re.compile(_CAPITALISED)
_RUN = re.compile(rf"(?<!\w){_CAPITALISED}(?:[ -]{_CAPITALISED})*")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Sen|Rep|Gov|President|Senator|Representative|Governor|Speaker|Leader)\.? $")
_LONGEST_TITLE = len("Representative. ")
_DERIVED = re.compile(r"(.{4,}?)(?:care|ism|ian|ists?|ites?|gate|esque|s)")


class NameList(BaseModel, frozen=True):
    """Lower-case names. `common` holds those that are also words or places, and need a second sign to count."""

    given: frozenset[str]
    surnames: frozenset[str]
    common: frozenset[str]

    def __call__(self, text: str, day: date | None) -> list[Edit]:
        return self.edits(text)

    def edits(self, text: str, person: str = PERSON) -> list[Edit]:
        sides = [Edit(Span(*m.span()), _REPLACEMENTS[(m.lastindex or 1) - 1]) for m in _SIDE.finditer(text)]
        # Blanking the sides first keeps the two kinds of edit from overlapping.
        rest = _SIDE.sub(lambda match: "#" * len(match[0]), text) if sides else text
        return sides + [Edit(span, person) for span in self.people(rest)]

    def people(self, text: str) -> Iterator[Span]:
        for run in _RUN.finditer(text):
            parts = list(_NAME_PART.finditer(text, *run.span()))
            words = [part[0].lower() for part in parts]
            first = 0
            while first < len(parts):
                start = parts[first].start()
                titled = bool(_TITLE.search(text, max(0, start - _LONGEST_TITLE), start))
                if length := self._name_length(words, first, titled):
                    yield Span(start, parts[first + length - 1].end())
                elif (derived := _DERIVED.fullmatch(words[first])) and self._stands_alone(derived[1]):
                    yield Span(start, start + len(derived[1]))
                first += length or 1

    def _stands_alone(self, word: str) -> bool:
        return word in self.surnames and word not in self.common

    def _name_length(self, words: list[str], first: int, titled: bool) -> int:
        """How many words from `first` on make one name."""
        head, last = words[first], first
        if head in self.given:
            following = first + 1
            while following < len(words) - 1 and words[following].endswith("."):
                following += 1
            if following < len(words) and (words[following] in self.surnames or head not in self.common):
                last = following
        if last == first and not (self._stands_alone(head) or (titled and head in self.surnames)):
            return 0
        while last + 1 < len(words) and self._stands_alone(words[last + 1]):
            last += 1
        return last - first + 1
