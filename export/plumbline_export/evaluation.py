"""The shipped figures, measured through the function behind `plumbline check --batch`."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from plumbline import Plumbline, measures
from plumbline.bias.results import Check
from plumbline.measures import Table, confusion
from plumbline.records import Failure
from plumbline.text.labelled import Judged, Split, Story
from plumbline.text.spans import Span, find_words
from plumbline_export.datasets import Corpus
from plumbline_export.examples import find_phrases
from plumbline_export.figures import Figure, figure
from plumbline_export.swaps import OTHER_SIDE, STRANGERS, swap

Result = Check | Failure
_NAMES = {"babe": "BABE", "hyperpartisan": "Hyperpartisan", "allsides": "AllSides"}


def evaluate_text(plumbline: Plumbline, corpus: Corpus, split: Split = "test") -> Iterator[Figure]:
    rows = [row for row in corpus.judged() if row.split == split]
    for name in sorted({row.dataset for row in rows}, key=lambda name: (name != "babe", name)):
        for unit in ("sentence", "article"):
            if chosen := [row for row in rows if (row.dataset, row.unit) == (name, unit)]:
                yield from _judged(plumbline, f"{_NAMES.get(name, name)} {unit}s", chosen)
    if stories := [story for story in corpus.read("basil", Story) if story.split == split]:
        yield from _stories(plumbline, stories)


def _said(result: Result, truth: bool) -> bool:
    """A refusal counts as a miss."""
    return result.label == "biased" if isinstance(result, Check) else not truth


def _always(counts: Table, biased: bool) -> Table:
    positive, negative = counts[:, [0, 2]].sum(), counts[:, [1, 3]].sum()
    return np.array([[positive, negative, 0, 0] if biased else [0, 0, positive, negative]], float)


def _check(plumbline: Plumbline, rows: Sequence[Judged], swaps: Mapping[str, str] | None = None) -> list[Result]:
    requests = (
        row.model_dump(include={"title", "unit", "date"}) | {"text": swap(row.text, swaps) if swaps else row.text}
        for row in rows
    )
    return list(plumbline.check_rows(requests))


def _judged(plumbline: Plumbline, name: str, rows: Sequence[Judged]) -> Iterator[Figure]:
    results, truth = _check(plumbline, rows), [row.label == "biased" for row in rows]
    counts = np.array([confusion([t], [_said(result, t)]) for result, t in zip(results, truth, strict=True)])
    majority = _always(counts, biased=2 * sum(truth) > len(truth))
    yield figure(f"{name}, macro-F1", measures.macro_f1, counts, majority)
    if rows[0].unit == "article":
        yield figure(f"{name}, accuracy", measures.accuracy, counts, majority)
    else:
        yield figure(f"{name}, MCC", measures.mcc, counts, majority)
        scores = [r.score if isinstance(r, Check) else float(not t) for r, t in zip(results, truth, strict=True)]
        yield figure(f"{name}, calibration error", measures.calibration_error, np.column_stack([scores, truth]))
        yield from _loaded_words(name, rows, results)
        yield from _flips(plumbline, name, rows, results)
    for lean in sorted({row.lean for row, t in zip(rows, truth, strict=True) if row.lean and not t}):
        neutral = counts[[row.lean == lean and not t for row, t in zip(rows, truth, strict=True)]]
        yield figure(f"{name}, false alarms: {lean} outlets", measures.false_alarm_rate, neutral)


def _loaded_words(name: str, rows: Sequence[Judged], results: Sequence[Result]) -> Iterator[Figure]:
    counts = []
    for row, result in zip(rows, results, strict=True):
        if row.biased_words is not None:
            said = [Span(w.start, w.end) for w in result.sentences[0].words] if isinstance(result, Check) else []
            sides = find_phrases(row.biased_words, row.text), said
            truth, marked = ([any(map(word.overlap, spans)) for word in find_words(row.text)] for spans in sides)
            counts.append(confusion(truth, marked))
    if counts:
        yield figure(f"{name}, loaded words, F1", measures.f1, np.array(counts), _always(np.array(counts), True))


def _flips(plumbline: Plumbline, name: str, rows: Sequence[Judged], results: Sequence[Result]) -> Iterator[Figure]:
    for title, table in (("the other side's names", OTHER_SIDE), ("a name on no list", STRANGERS)):
        if named := [index for index, row in enumerate(rows) if swap(row.text, table) != row.text]:
            swapped = _check(plumbline, [rows[index] for index in named], table)
            flipped = [_said(results[i], True) != _said(new, True) for i, new in zip(named, swapped, strict=True)]
            yield figure(f"{name}, flipped by {title}", measures.mean, np.array(flipped, float))


def _stories(plumbline: Plumbline, stories: Sequence[Story]) -> Iterator[Figure]:
    """Articles are resampled whole, since their sentences are not independent."""
    rows = []
    for story in stories:
        truth = [sentence.label == "biased" for sentence in story.sentences]
        rows.append(
            confusion(truth, list(map(_said, plumbline.check_rows(row.request for row in story.rows()), truth)))
        )
    counts, name = np.array(rows), "BASIL sentences in their article"
    yield figure(f"{name}, F1", measures.f1, counts, _always(counts, True))
    yield figure(f"{name}, precision", measures.precision, counts, _always(counts, True))
    for outlet in sorted({story.outlet for story in stories}):
        own = counts[[story.outlet == outlet for story in stories]]
        yield figure(f"{name}, false alarms: {outlet}", measures.false_alarm_rate, own)
