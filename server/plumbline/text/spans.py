"""Stretches of a text, and rewriting that remembers where each character came from."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

WORD = re.compile(r"[^\W_]+(?:[-'’\xad][^\W_]+)*")


class Span(NamedTuple):
    """Code-point offsets; `end` is exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlap(self, other: "Span") -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


class Edit(NamedTuple):
    span: Span
    replacement: str


def find_words(text: str) -> list[Span]:
    return [Span(*match.span()) for match in WORD.finditer(text)]


class Rewritten:
    """A text after edits that do not overlap."""

    def __init__(self, source: str, edits: Iterable[Edit]) -> None:
        self._old: list[Span] = []
        self._new: list[Span] = []
        pieces: list[str] = []
        read = written = 0
        for span, replacement in sorted(edits):
            pieces += source[read : span.start], replacement
            start = written + span.start - read
            read, written = span.end, start + len(replacement)
            self._old.append(span)
            self._new.append(Span(start, written))
        self.text = "".join(pieces) + source[read:]

    def to_source(self, span: Span) -> Span:
        return _translate(span, self._new, self._old)

    def from_source(self, span: Span) -> Span:
        return _translate(span, self._old, self._new)


def _translate(span: Span, here: list[Span], there: list[Span]) -> Span:
    """A span that touches an edited stretch grows to cover its whole counterpart."""

    def counterpart(position: int) -> Span:
        index = bisect_right(here, position, key=lambda edited: edited.start) - 1
        if index >= 0 and position < here[index].end:
            return there[index]
        shift = there[index].end - here[index].end if index >= 0 else 0
        return Span(position, position + 1).shifted(shift)

    return Span(counterpart(span.start).start, counterpart(span.end - 1).end)
