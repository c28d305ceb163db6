"""Turning labelled records into what the network is trained on."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from plumbline.models.heads import Head
from plumbline.text.labelled import Judged, Story
from plumbline.text.masks import Mask, Masked
from plumbline.text.sentences import split_sentences
from plumbline.text.spans import Span, find_words
from plumbline.text.typography import plain
from plumbline_export.datasets import Claim, Mention

# Words. Shorter pieces of an article are mostly captions and bylines, longer ones failed splits.
_USABLE_SENTENCE = range(5, 70)


@dataclass(frozen=True)
class Example:
    """A masked text and the targets known for it."""

    text: str
    # The probability that each sentence head should give.
    targets: dict[Head, float] = field(default_factory=dict)
    # For each of `find_words(text)`, the probability that it is loaded.
    loaded: Sequence[float] | None = None
    # The target of a sentiment, and 0, 1 or 2 for negative, indifferent or positive.
    mention: tuple[Span, int] | None = None


def from_judged(row: Judged, mask: Mask) -> Example:
    masked = Masked(row.text, mask, row.date)
    loaded = None
    if row.biased_words is not None:
        spans = find_phrases(row.biased_words, row.text)
        marked = [masked.from_source(span) for span in spans]
        loaded = [float(any(word.overlap(span) for span in marked)) for word in find_words(masked.text)]
    return Example(masked.text, {Head.WORDING: float(row.label == "biased")}, loaded)


def find_phrases(phrases: Iterable[str], text: str) -> list[Span]:
    tidy = plain(text)
    patterns = (rf"(?<!\w){re.escape(plain(phrase.strip()).text)}(?!\w)" for phrase in phrases if phrase.strip())
    return [
        tidy.to_source(Span(*match.span()))
        for pattern in patterns
        for match in re.finditer(pattern, tidy.text, re.IGNORECASE)
    ]


def from_story(story: Story, mask: Mask) -> list[Example]:
    return [
        Example(
            Masked(sentence.text, mask, story.date).text,
            {
                Head.SLANT: float(sentence.label == "biased"),
                Head.INFORMATIONAL: float(any(span.kind == "informational" for span in sentence.spans)),
            },
        )
        for sentence in story.sentences
    ]


def from_claim(row: Claim, mask: Mask) -> Example:
    return Example(Masked(row.text, mask, row.date).text, {Head.CHECKABLE: float(row.label == "checkable")})


def from_mention(row: Mention, mask: Mask) -> Example:
    masked = Masked(row.text, mask, row.date)
    sentiment = ["negative", "neutral", "positive"].index(row.label)
    return Example(masked.text, mention=(masked.from_source(Span(row.start, row.end)), sentiment))


def sample_sentences(articles: Sequence[Judged], count: int, chance: random.Random) -> list[Judged]:
    """Headlines and sentences, as many from a short article as from a long one."""
    each = -(-count // max(len(articles), 1))
    sample = []
    for article in articles:
        texts = [s.text for s in split_sentences(article.text) if len(s.text.split()) in _USABLE_SENTENCE]
        chosen = chance.sample(texts, min(each, len(texts))) + ([article.title] if article.title else [])
        sample += [article.model_copy(update={"text": text}) for text in chosen]
    return chance.sample(sample, min(count, len(sample)))
