"""From the encoder's readings to verdicts on sentences and pages."""

from collections.abc import Sequence
from typing import Any

from plumbline.bias.features import (
    ReadPassage,
    ReadSentence,
    page_features,
    probability,
    read_passages,
    sentence_features,
)
from plumbline.bias.passage import Passage
from plumbline.bias.results import Check, SentenceVerdict, Word
from plumbline.models.card import Calibration, Card
from plumbline.models.encoder import Encoder
from plumbline.records import Excerpt, label_of
from plumbline.text.sentences import Sentence
from plumbline.text.spans import Span

# Sentences. The page model was fitted on whole articles; a shorter passage is as biased as its writer's worst sentence.
SHORTEST_PAGE = 5
# The logit of 0.9. The page model looks for partisan articles; one with over a fifth of such sentences leans anyway.
_BLATANT = 2.2
_DRIVERS = 3
# A logit this far under the threshold still names the likeliest word of a sentence that leans by its wording.
_WORD_SLACK = 1.5


def judge(encoder: Encoder, passages: Sequence[Passage]) -> list[Check]:
    return [judge_read(read, encoder.card) for read in read_passages(encoder, passages)]


def judge_read(read: ReadPassage, card: Card) -> Check:
    calibration, passage = card.calibration, read.passage
    judged = [_sentence(read.with_neighbours, place, calibration) for place in read.places]
    sentences, own = [verdict for verdict, _ in judged], [wording for _, wording in judged]
    headline = _sentence([read.headline], 0, calibration)[0] if read.headline else None
    if passage.unit == "sentence":
        score = sentences[0].score
    elif len(sentences) < SHORTEST_PAGE:
        score = max(probability(max(own)), headline.score if headline else 0)
    else:
        blatancy = sorted(own, reverse=True)[len(own) // 5] - _BLATANT
        score = probability(max(blatancy, calibration.page(page_features(read, calibration.probe))))
    strongest = sorted(range(len(own)), key=lambda index: -own[index])[:_DRIVERS]
    return Check.scored(
        score,
        method="text",
        model=card.name,
        unit=passage.unit,
        sentences=sentences,
        headline=headline,
        drivers=[index for index in strongest if score >= 0.5 or own[index] >= 0],
    )


def _sentence(sentences: Sequence[ReadSentence], place: int, calibration: Calibration) -> tuple[SentenceVerdict, float]:
    """Its verdict, and the logit of its writer's own wording."""
    sentence, features = sentences[place].sentence, sentence_features(sentences, place)
    in_context = len(sentences) > 1
    logit = wording = (calibration.wording_in_context if in_context else calibration.alone)(features)
    if in_context and calibration.slant_in_context:
        logit = max(wording, calibration.slant_in_context(features))
    flagged, worded = (label_of(probability(value)) == "biased" for value in (logit, wording))
    return SentenceVerdict.scored(
        probability(logit),
        start=sentence.span.start,
        end=sentence.span.end,
        text=sentence.text,
        quoted=sentence.quoted,
        kind="wording" if worded else "informational" if flagged else None,
        words=_loaded_words(sentences[place], worded, calibration.loaded_from),
        quotations=[Excerpt(**_place(sentence, span)) for span in sentence.quotations],
    ), wording


def _loaded_words(read: ReadSentence, worded: bool, threshold: float | None) -> list[Word]:
    if threshold is None:
        return []
    candidates = read.reading.words(threshold - _WORD_SLACK * worded)
    loaded = [word for word in candidates if word[1] > threshold] or sorted(candidates, key=lambda word: -word[1])[:1]
    return [Word(**_place(read.sentence, span), score=round(probability(logit), 3)) for span, logit in loaded]


def _place(sentence: Sentence, span: Span) -> dict[str, Any]:
    return span.shifted(sentence.span.start)._asdict() | {"text": span.of(sentence.text)}
