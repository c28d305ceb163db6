"""Checking what an LLM wrote against the text that it was given."""

import re
from collections.abc import Iterable, Sequence

from plumbline.text.quotations import find_quotations
from plumbline.text.sentences import Sentence
from plumbline.text.spans import Span
from plumbline.text.typography import plain
from plumbline.text.words import COMMON

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SMALL = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_DIGITS = {word: str(value) for value, word in enumerate(_SMALL.split("|"), 2)}
_NUMBER_WORD = re.compile(
    rf"\b({_SMALL}|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|dozen|hundred|thousand|million|billion|trillion|half)s?\b"
)
_CAPITALISED = re.compile(r"(?<![\w'])[A-ZÀ-Þ][^\W\d_]+")
# "Democratic" may stand for "Democrats".
_STEM = 6
# "May" and "Will" can be names.
_OPENERS = COMMON - {"may", "will", "us", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
DANGLING = re.compile(r"\b(?:a|an|the|of|to|and|or|as|that|in|is|are|by|for|with|who|which|because)\W*$")


class Source:
    """What may be quoted, and the names and numbers that may be mentioned."""

    def __init__(self, quotable: Sequence[Sentence], known: Iterable[str] = ()) -> None:
        self._quotable = [(sentence, plain(sentence.text)) for sentence in quotable]
        text = " ".join([*(tidy.text for _, tidy in self._quotable), *known])
        self._stems = {word[:_STEM] for word in re.findall(r"[^\W\d_]+", text.lower())}
        self._numbers = numbers(text)

    def locate(self, quote: str) -> Span | None:
        """Whole words only, in any letter case."""
        pattern = re.compile(rf"(?<!\w){re.escape(quote)}(?!\w)", re.IGNORECASE)
        for sentence, tidy in self._quotable if quote else []:
            if match := pattern.search(tidy.text):
                return tidy.to_source(Span(*match.span())).shifted(sentence.span.start)
        return None

    def evidence(self, line: str) -> list[Span] | None:
        """Where the line's quotations stand. None if it has a quotation, a name or a number that the text lacks."""
        spans = [self.locate(quote) for quote in quotes_in(line)]
        if None in spans or self.inventions(line):
            return None
        return list(dict.fromkeys(filter(None, spans)))

    def inventions(self, line: str) -> set[str]:
        strangers = {
            name for name in names(line) if name.lower()[:_STEM] not in self._stems and name.lower() not in _OPENERS
        }
        return strangers | (numbers(line) - self._numbers)


def quotes_in(line: str) -> list[str]:
    return [span.of(line).strip("\"'").strip(" ,.;:!?") for span in find_quotations(line)]


def names(text: str) -> set[str]:
    """Capitalised words, but for the first, which would be so anyway."""
    return {match[0] for match in _CAPITALISED.finditer(text.lstrip("\"'( ")) if match.start()}


def numbers(text: str) -> set[str]:
    spelt = {_DIGITS.get(word, word) for word in _NUMBER_WORD.findall(text.lower())}
    return spelt | {number.replace(",", "") for number in _NUMBER.findall(text)}


def settled(line: str) -> str:
    """The part of a growing line that can be checked: whole words, and no quotation that is still open."""
    line = line.rpartition(" ")[0]
    return line.rpartition('"')[0].rstrip() if line.count('"') % 2 else line


def finished(line: str, opening: str) -> str | None:
    """The line as one whole sentence. One that ran out of tokens ends at its last clause, if it has one."""
    if line.count('"') % 2 or not line.rstrip("\"')").endswith((".", "!", "?")):
        commas = [m.start() for m in re.finditer(r"[,;] ", line) if line.count('"', 0, m.start()) % 2 == 0]
        line = line[: max(commas, default=0)] + "."
    return None if len(line.split()) < len(opening.split()) + 2 or DANGLING.search(line) else line
