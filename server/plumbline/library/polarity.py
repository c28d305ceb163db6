"""Whether a sentence is for (1), against (−1) or neither (0)."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from plumbline.library.reading import ReadArticle
from plumbline.models.llm.sampling import softmax
from plumbline.text.spans import Span

# A wording logit from which a sentence counts as an opinion. It is lower than for "biased": an opinion may be civil.
_OPINION = -0.5
_SURE = 0.5
# VADER's authors put it at 0.05, which leaves a third as many sentences neutral as the paper's Stanza does.
_PLAIN = 0.4


def voices_an_opinion(article: ReadArticle, sentence: int) -> bool:
    """The writer's own: an outlet also quotes those whom it opposes."""
    assert article.opinions
    return bool(article.opinions.wording[sentence] > _OPINION and not article.quoted[sentence])


def towards(article: ReadArticle, sentence: int, subject: str) -> int:
    """0 too if the sentence does not name the subject."""
    assert article.opinions
    if not (named := _pattern(subject).search(article.sentences[sentence])):
        return 0
    chances = softmax(article.opinions.towards(sentence, Span(*named.span())))
    return int(chances.argmax()) - 1 if chances.max() >= _SURE else 0


def plain_sentiment(sentences: Sequence[str]) -> list[int]:
    scores = [_vader().polarity_scores(sentence)["compound"] for sentence in sentences]
    return [(score >= _PLAIN) - (score <= -_PLAIN) for score in scores]


def _pattern(subject: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(subject.removesuffix('s'))}s?(?![\w-])", re.IGNORECASE)


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
