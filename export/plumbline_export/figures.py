"""A measured figure with its interval."""

from collections.abc import Sequence
from dataclasses import dataclass

from plumbline.measures import Measure, Table, interval
from plumbline_export.markdown import table


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    interval: tuple[float, float]
    items: int
    # The same measure for always giving the commoner label; for an F1 of one label, for always giving that label.
    baseline: float | None = None


def figure(name: str, measure: Measure, counts: Table, baseline: Table | None = None) -> Figure:
    chance = None if baseline is None else measure(baseline)
    return Figure(name, measure(counts), interval(measure, counts), len(counts), chance)


def as_table(figures: Sequence[Figure]) -> str:
    def cells(f: Figure) -> tuple[object, ...]:
        baseline = None if f.baseline is None else f"{f.baseline:.3f}"
        return f.name, f"{f.value:.3f}", "{:.3f}–{:.3f}".format(*f.interval), baseline, f.items

    return table(["Measure", "Value", "95% interval", "Baseline", "Items"], map(cells, figures))
