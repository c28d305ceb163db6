"""The numbers from which scores are computed. Serving and calibration both take them from here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from plumbline.bias.passage import Passage
from plumbline.models.encoder import Encoder, Reading
from plumbline.models.heads import Head
from plumbline.models.onnx import on_all_cores
from plumbline.text.sentences import Sentence
from plumbline.text.spans import WORD

# The logit of a sentence in which the writer says next to nothing: `"…," she said.`
_SILENT = -4.0
_FEWEST_OWN_WORDS = 4
_LONGEST_FITTED = 60  # sentences
_HEADLINE_SHARE = 0.2

Features = dict[str, float]


@dataclass(frozen=True)
class ReadSentence:
    sentence: Sentence
    reading: Reading
    # The wording logit with the quotations emptied.
    own_wording: float


@dataclass(frozen=True)
class ReadPassage:
    passage: Passage
    with_neighbours: list[ReadSentence]
    headline: ReadSentence | None

    @property
    def places(self) -> range:
        """Where in `with_neighbours` the sentences to judge are."""
        first = int(self.passage.before is not None)
        return range(first, first + len(self.passage.sentences))

    @property
    def sentences(self) -> list[ReadSentence]:
        return [self.with_neighbours[place] for place in self.places]


def read_passages(encoder: Encoder, passages: Sequence[Passage]) -> list[ReadPassage]:
    """All distinct texts go to the cores together, so that many short passages are as quick as one long one."""
    wanted = {
        (text, passage.day): None
        for passage in passages
        for sentence in filter(None, [*passage.with_neighbours, passage.headline])
        for text in filter(None, [sentence.text, _own_voice(sentence)])
    }
    readings = dict(zip(wanted, on_all_cores(lambda key: encoder.read(*key), list(wanted)), strict=True))

    def read(sentence: Sentence, passage: Passage) -> ReadSentence:
        whole, own = readings[sentence.text, passage.day], _own_voice(sentence)
        own_wording = readings[own, passage.day].heads[Head.WORDING] if own else _SILENT
        # Emptying a quotation leaves odd prose, which must not count against the writer.
        return ReadSentence(sentence, whole, min(own_wording, whole.heads[Head.WORDING]))

    return [
        ReadPassage(p, [read(s, p) for s in p.with_neighbours], read(p.headline, p) if p.headline else None)
        for p in passages
    ]


def _own_voice(sentence: Sentence) -> str | None:
    if not sentence.quotations:
        return sentence.text
    words = sentence.own_words
    return words if len(WORD.findall(words)) >= _FEWEST_OWN_WORDS else None


def sentence_features(sentences: Sequence[ReadSentence], place: int) -> Features:
    own = sentences[place]
    heads = own.reading.heads
    neighbours = [sentences[i] for i in (place - 1, place + 1) if 0 <= i < len(sentences)] or [own]
    return {
        "wording": heads[Head.WORDING],
        "own_wording": own.own_wording,
        "slant": heads[Head.SLANT],
        "informational": heads[Head.INFORMATIONAL],
        "quoted_share": own.sentence.quoted_share,
        "length": math.log(min(len(own.sentence.text), 400)),
        "neighbours_slant": fmean(other.reading.heads[Head.SLANT] for other in neighbours),
        "neighbours_wording": fmean(other.reading.heads[Head.WORDING] for other in neighbours),
    }


def page_features(read: ReadPassage, probe: Sequence[float]) -> Features:
    own = [probability(s.own_wording) for s in read.sentences]
    voiced = [probability(s.own_wording) for s in read.sentences if not s.sentence.quoted] or own
    return {
        "mean": fmean(voiced),
        # How many sentences lean. A text longer than the fitted articles counts as a sample of their length.
        "amount": math.log1p(fmean(own) * min(len(own), _LONGEST_FITTED)),
        "headline": probability(read.headline.own_wording) if read.headline else fmean(voiced),
        "probe": float(page_vector(read) @ np.array(probe)) if probe else 0,
    }


def page_vector(read: ReadPassage) -> NDArray[np.float32]:
    """The writer's own sentences and the headline, as one point in the encoder's space."""
    voiced = [s for s in read.sentences if not s.sentence.quoted] or read.sentences
    weights = [len(s.sentence.text) * (1.01 - s.sentence.quoted_share) for s in voiced]
    body: NDArray[np.float32] = np.average([s.reading.vector for s in voiced], axis=0, weights=weights)
    if not read.headline or read.headline.sentence.quoted:
        return body
    return body + np.float32(_HEADLINE_SHARE) * (read.headline.reading.vector - body)


def probability(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2
