"""Fitting how the exported encoder's outputs become scores. No test row is read."""

import random
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

import numpy as np
from rich.progress import track
from sklearn.linear_model import LogisticRegression

from plumbline import measures
from plumbline.bias.features import Features, ReadPassage, page_features, page_vector, read_passages, sentence_features
from plumbline.bias.passage import Passage
from plumbline.bias.request import Request
from plumbline.bias.verdict import SHORTEST_PAGE
from plumbline.errors import PlumblineError
from plumbline.models.card import Calibration, Linear
from plumbline.models.encoder import Encoder
from plumbline.text.labelled import Judged, Story
from plumbline_export.datasets import Corpus
from plumbline_export.examples import find_phrases

# Of each label. With fewer, the model's own logit is safer than a fit.
_FEWEST = 20
_MOST_ARTICLES = 3000
_SLANT = ("slant", "informational", "wording", "quoted_share", "length", "neighbours_slant", "neighbours_wording")
_PAGE = ("amount", "headline")
_PAGE_STRENGTH = 0.1  # scikit-learn's C
_LEAST_PRECISION = 0.46


def calibrate(encoder: Encoder, corpus: Corpus) -> Calibration:
    rows = [row for row in corpus.judged() if row.split != "test"]
    sentences = _read(encoder, [row for row in rows if row.unit == "sentence" and row.split == "validation"])
    alone = _alone(sentences)
    stories = [story for story in corpus.read("basil", Story) if story.split == "validation"]
    wording, slant = _in_context(encoder, stories, alone)
    page, probe = _page(_read(encoder, _some_articles(rows)))
    return Calibration(
        alone=alone,
        wording_in_context=wording,
        slant_in_context=slant,
        page=page,
        probe=probe,
        loaded_from=_loaded_from(sentences),
    )


def _read(encoder: Encoder, rows: Sequence[Judged]) -> list[tuple[Judged, ReadPassage]]:
    read = []
    for row in track(rows, f"Calibrating ({len(rows):,} texts)"):
        with suppress(PlumblineError):
            passage = Passage.of(Request.model_validate(row.request), encoder.card.dated)
            read.append((row, read_passages(encoder, [passage])[0]))
    return read


def _some_articles(rows: Sequence[Judged]) -> list[Judged]:
    # AllSides labels an article by its outlet. Fitted to that, the model calls half of the centre's reports biased.
    articles = [row for row in rows if row.unit == "article" and row.dataset != "allsides"]
    return random.Random(0).sample(articles, min(len(articles), _MOST_ARTICLES))


def _enough(truth: Sequence[bool]) -> bool:
    return min(sum(truth), len(truth) - sum(truth)) >= _FEWEST


def _fit(features: Sequence[Features], names: Sequence[str], truth: Sequence[bool]) -> Linear:
    table = np.array([[row[name] for name in names] for row in features])
    slopes, bias = regress(LogisticRegression(), table, truth, table.std(axis=0))
    return Linear(weights=dict(zip(names, slopes, strict=True)), bias=bias)


def regress(
    model: LogisticRegression, table: measures.Table, truth: Sequence[bool], spread: measures.Table
) -> tuple[list[float], float]:
    """Fits to the columns over their `spread`. The slopes and the bias are for the columns as they are."""
    centre, spread = table.mean(axis=0), spread + 1e-6
    slopes = (model.fit((table - centre) / spread, truth).coef_[0] / spread).round(5)
    return slopes.tolist(), model.intercept_[0] - slopes @ centre


def _alone(sentences: Sequence[tuple[Judged, ReadPassage]]) -> Linear:
    truth = [row.label == "biased" for row, _ in sentences]
    if not _enough(truth):
        return Calibration().alone
    return _fit([sentence_features(read.with_neighbours, 0) for _, read in sentences], ["own_wording"], truth)


def _loaded_from(sentences: Sequence[tuple[Judged, ReadPassage]]) -> float | None:
    logits, truth = [], []
    for row, read in sentences:
        if row.biased_words is not None:
            (sentence,) = read.sentences
            marked = find_phrases(row.biased_words, sentence.sentence.text)
            for word, logit in sentence.reading.words():
                logits.append(logit)
                truth.append(any(word.overlap(span) for span in marked))
    if not _enough(truth):
        return None
    thresholds = np.arange(-3, 1, 0.1).round(1).tolist()
    scores = [measures.f1(measures.confusion(truth, [logit > t for logit in logits])[None]) for t in thresholds]
    return float(thresholds[np.convolve(scores, np.ones(5), "same").argmax()])


def _in_context(encoder: Encoder, stories: Sequence[Story], wording: Linear) -> tuple[Linear, Linear | None]:
    """The two thresholds with the best F1 among those precise enough: a false alarm costs more than a miss."""
    features, truth = [], []
    for story in stories:
        for row in story.rows():
            with suppress(PlumblineError):
                (read,) = read_passages(encoder, [Passage.of(Request.model_validate(row.request))])
                features.append(sentence_features(read.with_neighbours, read.places[0]))
                truth.append(row.label == "biased")
    if not _enough(truth):
        return wording, None
    slant = _fit(features, _SLANT, truth)
    worded, slanted = (np.array([model(row) for row in features]) for model in (wording, slant))

    def merit(shifts: tuple[float, float]) -> float:
        counts = measures.confusion(truth, ((worded + shifts[0] > 0) | (slanted + shifts[1] > 0)).tolist())[None]
        return measures.f1(counts) - 2 * max(0, _LEAST_PRECISION - measures.precision(counts))

    stricter, looser = max(product([0, -0.5, -1], np.arange(-1, 2, 0.05).tolist()), key=merit)
    return (
        wording.model_copy(update={"bias": wording.bias + stricter}),
        slant.model_copy(update={"bias": slant.bias + looser}),
    )


def _page(articles: Sequence[tuple[Judged, ReadPassage]]) -> tuple[Linear, list[float]]:
    articles = [(row, read) for row, read in articles if len(read.sentences) >= SHORTEST_PAGE]
    truth = [row.label == "biased" for row, _ in articles]
    if not _enough(truth):
        return Calibration().page, []
    features = [page_features(read, []) for _, read in articles]
    table = np.array(
        [
            [*(row[name] for name in _PAGE), *page_vector(read)]
            for row, (_, read) in zip(features, articles, strict=True)
        ]
    )
    named = len(_PAGE)
    spread = table.std(axis=0)
    # The vector's hundreds of dimensions together vary as much as sixteen features would.
    spread[named:] = np.linalg.norm(spread[named:]) / 4
    model = LogisticRegression(C=_PAGE_STRENGTH, class_weight="balanced", max_iter=1000)
    slopes, bias = regress(model, table, truth, spread)
    return Linear(weights=dict(zip(_PAGE, slopes[:named], strict=True)) | {"probe": 1}, bias=bias), slopes[named:]
