"""Whether a sentence is for (1), against (−1) or neither (0)."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from plumbline.library.actors import mention
from plumbline.library.reading import ReadArticle
from plumbline.models.llm.sampling import softmax
from plumbline.text.spans import Span

# A wording logit from which a sentence counts as an opinion. It is lower than for "biased": praise scores less.
_OPINION = -1.0
_SURE = 0.6
# Reported speech, and a page's own labels in capitals.
_NOT_OWN = re.compile(
    r"\b(?:sa(?:id|ys?|ying)|told|wrote|tweeted|according to|(?:argu|accus|describ|prais|critici[sz]|denounc)e[ds]?"
    r"|(?:call|add|warn|blast|slamm|insist|complain|claim)ed|contend\w*|[A-Z]{4,} [A-Z]{4,})\b"
)
# VADER stands in for the paper's Stanza, which leaves most sentences neutral. At its usual 0.05, VADER does not.
_PLAIN = 0.4


def voices_an_opinion(article: ReadArticle, sentence: int) -> bool:
    """The writer's own: an outlet also quotes and reports those whom it opposes."""
    assert article.opinions
    worded = article.opinions.wording[sentence] > _OPINION
    return bool(worded and not article.quoted[sentence] and not _NOT_OWN.search(article.sentences[sentence]))


def towards(article: ReadArticle, sentence: int, subject: str) -> float:
    """The polarity times its probability. 0 too if the sentence does not name the subject."""
    assert article.opinions
    if not (named := mention(subject).search(article.sentences[sentence])):
        return 0
    chances = softmax(article.opinions.towards(sentence, Span(*named.span())))
    return float((chances.argmax() - 1) * chances.max()) if chances.max() >= _SURE else 0


def plain_sentiment(sentences: Sequence[str]) -> list[int]:
    scores = [_vader().polarity_scores(sentence)["compound"] for sentence in sentences]
    return [(score >= _PLAIN) - (score <= -_PLAIN) for score in scores]


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
