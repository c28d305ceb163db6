"""Measures of verdicts against labels, and their bootstrap intervals.

Each takes a table with one row an item, so that resampling rows resamples items.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
Measure = Callable[[Table], float]
_RESAMPLES = 1000


def confusion(truth: Sequence[bool], said: Sequence[bool]) -> Table:
    """One row: true positives, false positives, false negatives, true negatives."""
    t, s = np.array(truth, bool), np.array(said, bool)
    return np.array([(t & s).sum(), (~t & s).sum(), (t & ~s).sum(), (~t & ~s).sum()], float)


def by_item(truths: Sequence[bool], said: Sequence[bool | None]) -> Table:
    """A row of `confusion` for each item. None is a refusal, which counts as a miss."""
    return np.array([confusion([t], [not t if s is None else s]) for t, s in zip(truths, said, strict=True)])


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def precision(counts: Table) -> float:
    hits, false_alarms, _, _ = counts.sum(axis=0)
    return _ratio(hits, hits + false_alarms)


def recall(counts: Table) -> float:
    return precision(counts[:, [0, 2, 1, 3]])


def f1(counts: Table) -> float:
    hits, false_alarms, misses, _ = counts.sum(axis=0)
    return _ratio(2 * hits, 2 * hits + false_alarms + misses)


def macro_f1(counts: Table) -> float:
    return (f1(counts) + f1(counts[:, ::-1])) / 2


def mean_f1(counts: Table) -> float:
    """Macro-F1 over any number of labels. A row holds each label's four counts in turn."""
    return float(np.mean([f1(part) for part in np.hsplit(counts, counts.shape[1] // 4)]))


def weighted_f1(counts: Table) -> float:
    share = _ratio(counts[:, [0, 2]].sum(), counts.sum())
    return share * f1(counts) + (1 - share) * f1(counts[:, ::-1])


def gain(paired: Table) -> float:
    """In macro-F1, of one method over another. A row holds the first's counts, then the second's."""
    return macro_f1(paired[:, :4]) - macro_f1(paired[:, 4:])


def accuracy(counts: Table) -> float:
    return _ratio(counts[:, [0, 3]].sum(), counts.sum())


def false_alarm_rate(counts: Table) -> float:
    return _ratio(counts[:, 1].sum(), counts[:, [1, 3]].sum())


def mcc(counts: Table) -> float:
    tp, fp, fn, tn = counts.sum(axis=0)
    return _ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


def mean(values: Table) -> float:
    return float(values.mean())


def calibration_error(rows: Table) -> float:
    """Rows are (score, truth). The gap between mean score and share of biased texts, over ten bins of equal width."""
    bins = np.minimum(rows[:, 0] * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, rows[:, 0] - rows[:, 1])).sum() / len(rows))


def interval(measure: Measure, table: Table) -> tuple[float, float]:
    """95%, by percentiles."""
    chance = np.random.default_rng(0)
    values = [measure(table[chance.integers(len(table), size=len(table))]) for _ in range(_RESAMPLES)]
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
