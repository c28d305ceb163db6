"""Where a paragraph quotes someone."""

import re

from plumbline.text.spans import Span

# Curly marks are read like straight ones, by their surroundings, so that both typesettings agree.
_DOUBLE = re.compile(r'["“”«»]')
_SINGLE_OPENING = re.compile(r"(?<![^\s(\[—–])['‘’](?!(?:\d\ds?|em|til|tis|n)\b)(?=\w)")
_SINGLE_CLOSING = re.compile(r"(?<=\S)['’](?!\w)")
_BEFORE_OPENING = "([—–-:/"


def find_quotations(paragraph: str) -> list[Span]:
    """The quotations, marks included, in order and without overlap."""
    quotations: list[Span] = []
    for span in sorted(_double_quoted(paragraph) + _single_quoted(paragraph)):
        if not quotations or span.start >= quotations[-1].end:
            quotations.append(span)
    return quotations


def _double_quoted(paragraph: str) -> list[Span]:
    spans: list[Span] = []
    opened: int | None = None
    for mark in _DOUBLE.finditer(paragraph):
        before = paragraph[mark.start() - 1] if mark.start() else " "
        after = paragraph[mark.end() : mark.end() + 1] or " "
        if opened is not None:
            spans.append(Span(opened, mark.end()))
            opened = None
        elif before.isspace() or before in _BEFORE_OPENING or after.isalpha():
            opened = mark.start()
        elif not spans and before in ".,!?":
            # An excerpt that begins inside a quotation. After a digit the mark would mean inches.
            spans.append(Span(0, mark.end()))
    if opened is not None:
        # News style leaves a quotation open when it goes on in the next paragraph.
        spans.append(Span(opened, len(paragraph)))
    return spans


def _single_quoted(paragraph: str) -> list[Span]:
    """British style. The mark doubles as an apostrophe, so only a closed pair counts."""
    spans: list[Span] = []
    position = 0
    while (opening := _SINGLE_OPENING.search(paragraph, position)) and (
        closing := _SINGLE_CLOSING.search(paragraph, opening.end())
    ):
        position = closing.end()
        spans.append(Span(opening.start(), position))
    return spans
