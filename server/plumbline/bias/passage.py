"""A request's text as sentences: those to judge, and those around them."""

from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Self

from plumbline.bias.request import MOST_IN_A_SENTENCE, Request, Unit
from plumbline.errors import PlumblineError, TooLarge, Unjudgeable
from plumbline.text.dates import parse_date
from plumbline.text.language import is_english
from plumbline.text.sentences import Sentence, as_sentence, split_sentences, split_within_limit
from plumbline.text.spans import WORD, Span

FEWEST_WORDS = 3


@dataclass(frozen=True)
class Passage:
    text: str
    unit: Unit
    sentences: list[Sentence]
    # The nearest sentence on each side. One that came apart from `text` lies before its start or after its end.
    before: Sentence | None = None
    after: Sentence | None = None
    headline: Sentence | None = None
    day: date | None = None

    @property
    def with_neighbours(self) -> list[Sentence]:
        return [sentence for sentence in (self.before, *self.sentences, self.after) if sentence]

    @classmethod
    def of(cls, request: Request, dated: bool = False) -> Self:
        text = request.within_limits().text
        before, after = (request.before or "")[-MOST_IN_A_SENTENCE:], (request.after or "")[:MOST_IN_A_SENTENCE]
        found = split_within_limit(text)
        wanted = Span(request.selection.start, request.selection.end) if request.selection else Span(0, len(text))
        chosen = [sentence for sentence in found if sentence.span.overlap(wanted)]
        span = Span(chosen[0].span.start, chosen[-1].span.end) if chosen else Span(0, 0)
        _refuse_unjudgeable(span.of(text))
        unit = request.unit or ("sentence" if len(chosen) == 1 else "article")
        if unit == "sentence" and span.end - span.start > MOST_IN_A_SENTENCE:
            raise TooLarge(f"A sentence may have {MOST_IN_A_SENTENCE:,} characters. Check this text as an article.")
        if unit == "sentence" and (len(chosen) > 1 or before):
            chosen = [as_sentence(span.of(text), before + text[: span.start]).shifted(span.start)]
        earlier = [s.shifted(-len(before) - 1) for s in split_sentences(before)] + found
        later = found + [s.shifted(len(text) + 1) for s in split_sentences(after)]
        title = (request.title or "")[:MOST_IN_A_SENTENCE]
        return cls(
            text,
            unit,
            chosen,
            before=next((s for s in reversed(earlier) if s.span.end <= span.start), None),
            after=next((s for s in later if s.span.start >= span.end), None),
            headline=as_sentence(title) if unit == "article" and WORD.search(title) else None,
            day=_day(request.date) if dated and request.date else None,
        )


def _refuse_unjudgeable(text: str) -> None:
    words = (word for word in WORD.finditer(text) if not word[0].isdigit())
    short = len(list(islice(words, FEWEST_WORDS))) < FEWEST_WORDS
    # Japanese or Chinese has no spaces, so it seems short as well.
    if not (short and text.isascii()) and not is_english(text):
        raise Unjudgeable("This text does not seem to be English, the only language that Plumbline can judge.")
    if short:
        raise Unjudgeable(f"This text is too short to judge. It takes at least {FEWEST_WORDS} words.")


def _day(spelling: str) -> date:
    try:
        return parse_date(spelling)
    except ValueError as error:
        raise PlumblineError(f"{error}.") from error
