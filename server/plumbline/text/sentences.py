"""Splitting a text into sentences that know their place and their quotations."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from sentencex import get_sentence_boundaries

from plumbline.errors import TooLarge
from plumbline.text.quotations import find_quotations
from plumbline.text.spans import WORD, Edit, Rewritten, Span
from plumbline.text.typography import plain

# Characters. A longer run without a full stop is cut at spaces, so that the encoder reads all of it.
LONGEST_SENTENCE = 1000
# A 50,000-word transcript has about 4,000.
MOST_SENTENCES = 20_000
# A sentence is someone else's voice when at least this share of it stands in quotation marks.
QUOTED_SHARE = 0.5

_BLOCK = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")
_LINE = re.compile(r"\S[^\n]*")
_WRAPPED_LINE = re.compile(r"\n[^\S\n]*[a-z]|(?:,|\b[a-z]{1,3}|\b(?:that|with|from))[^\S\n]*\n[^\S\n]*\S")
_PIECE = re.compile(rf"\S(?:.{{0,{LONGEST_SENTENCE - 2}}}\S)?(?!\S)|\S{{1,{LONGEST_SENTENCE}}}")


@dataclass(frozen=True)
class Sentence:
    text: str
    span: Span
    # Offsets within `text`.
    quotations: tuple[Span, ...] = ()

    @property
    def quoted_share(self) -> float:
        return sum(end - start for start, end in self.quotations) / len(self.text)

    @property
    def quoted(self) -> bool:
        return self.quoted_share >= QUOTED_SHARE

    @property
    def own_words(self) -> str:
        """The sentence with each quotation emptied."""
        return Rewritten(self.text, (Edit(span, '"...,"') for span in self.quotations)).text

    def shifted(self, by: int) -> "Sentence":
        return Sentence(self.text, self.span.shifted(by), self.quotations)


def split_sentences(text: str) -> list[Sentence]:
    return list(_sentences(text))


def split_within_limit(text: str) -> list[Sentence]:
    sentences = list(islice(_sentences(text), MOST_SENTENCES + 1))
    if len(sentences) > MOST_SENTENCES:
        raise TooLarge(f"The text has over {MOST_SENTENCES:,} sentences. Check it in parts.")
    return sentences


def _sentences(text: str) -> Iterator[Sentence]:
    for paragraph in _paragraphs(text):
        tidy = plain(paragraph.of(text))
        quotations = find_quotations(tidy.text)
        in_text = [tidy.to_source(quotation).shifted(paragraph.start) for quotation in quotations]
        for piece in _pieces(tidy.text, quotations):
            yield _sentence(text, tidy.to_source(piece).shifted(paragraph.start), in_text)


def as_sentence(text: str, before: str = "") -> Sentence:
    """`text` taken as one sentence. The text before it tells whether a quotation is already open."""
    lead = before.rpartition("\n")[2] + " " if before else ""
    quotations = [quotation.shifted(-len(lead)) for quotation in find_quotations(lead + text)]
    return _sentence(text, Span(len(text) - len(text.lstrip()), len(text.rstrip())), quotations)


def _sentence(text: str, span: Span, quotations: list[Span]) -> Sentence:
    first = bisect_right(quotations, span.start, key=lambda quotation: quotation.end)
    last = bisect_right(quotations, span.end - 1, key=lambda quotation: quotation.start)
    inside = (Span(max(start, span.start), min(end, span.end)) for start, end in quotations[first:last])
    return Sentence(span.of(text), span, tuple(quotation.shifted(-span.start) for quotation in inside))


def _paragraphs(text: str) -> Iterator[Span]:
    """A blank line ends a paragraph. So does a line break, unless the block is hard-wrapped."""
    for block in _BLOCK.finditer(text):
        if _WRAPPED_LINE.search(block[0]):
            yield Span(*block.span())
        else:
            yield from (Span(*line.span()) for line in _LINE.finditer(text, *block.span()))


def _pieces(paragraph: str, quotations: list[Span]) -> Iterator[Span]:
    cuts = {0, len(paragraph), *_sentence_starts(paragraph)}
    # sentencex keeps a quotation of several sentences in one piece.
    for start, end in quotations:
        cuts.update(start + 1 + cut for cut in _sentence_starts(paragraph[start + 1 : end - 1]))
    for start, end in pairwise(sorted(cuts)):
        for piece in _PIECE.finditer(paragraph, start, end):
            if WORD.search(piece[0]):
                yield Span(*piece.span())


def _sentence_starts(text: str) -> list[int]:
    return [boundary["start_index"] for boundary in get_sentence_boundaries("en", text)[1:]]
