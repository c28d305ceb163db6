"""The grid's outcomes as tables and plots, beside the thesis's figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from plumbline import measures
from plumbline.measures import Measure, Table, macro_f1
from plumbline_export.grid import published
from plumbline_export.grid.experiment import ALWAYS, NEVER, Outcome
from plumbline_export.markdown import table

_TAUS = {ALWAYS: "always", NEVER: "never"}


def pair_tables(outcomes: Sequence[Outcome]) -> list[str]:
    """Of one training set and one test set."""
    train, test = outcomes[0].train, outcomes[0].test
    main, sweep = _main(outcomes), _sweep(outcomes)
    items = main[0].counts
    scores = [
        (
            o.method,
            *(_percent(measure(o.counts)) for measure in (measures.precision, measures.recall)),
            *(_with_interval(measure, o.counts) for measure in (measures.f1, macro_f1)),
            *published.scores(train, test, o.method),
        )
        for o in main
    ]
    parts = [
        f"## Trained on {train}, tested on {test}",
        f"{len(items)} test items, {items[:, [0, 2]].sum():.0f} of them biased.",
        table(["Method", "Precision", "Recall", "F1", "Macro-F1", "Thesis F1", "Thesis macro-F1"], scores),
    ]
    plain = {(o.method, o.split): o.counts for o in outcomes if o.tau is None}
    remedies = [
        (
            f"{o.remedies} + {o.method}",
            f"{len(o.counts)} {o.split}",
            _percent(macro_f1(o.counts)),
            _with_interval(measures.gain, np.hstack([o.counts, plain[o.remedies, o.split]]), "+"),
        )
        for o in outcomes
        if o.remedies
    ]
    parts.append(table(["Remedy", "Items", "Macro-F1", "Gain"], remedies))
    if sweep:
        theirs = published.SWEEP.get(published.pair(train, test), [None] * len(sweep))
        steps = [(_tau(o), _with_interval(macro_f1, o.counts), figure) for o, figure in zip(sweep, theirs, strict=True)]
        parts.append(table(["τ", f"Single, macro-F1 on {len(sweep[0].counts)} validation items", "Thesis"], steps))
    return parts


def expansion_table(name: str, total: int, counts: Mapping[float, tuple[int, int, int]]) -> list[str]:
    size, expanded = published.EXPANDED.get(published.STANDS_FOR.get(name, ""), (1, [0] * len(counts)))
    rows = [
        (tau, *found, _percent(found[2] / total), _percent(theirs / size) if theirs else None)
        for (tau, found), theirs in zip(counts.items(), expanded, strict=True)
    ]
    header = ["τ", "Gain the one before", "Gain the one after", "Expanded", "%", "Thesis %"]
    return [f"## Expansion of {name}'s {total:,} sentences", table(header, rows)]


def compression_table(name: str, ratios: Mapping[str, float]) -> list[str]:
    rows = [(kind, _percent(ratio)) for kind, ratio in ratios.items()]
    rows.append(("the thesis's", "{} to {}".format(*published.COMPRESSION)))
    return [f"## Reduction of {name}'s test articles", table(["Reduction", "Characters removed, %"], rows)]


def plot(pairs: Sequence[Sequence[Outcome]], path: Path) -> None:
    panels = []
    for outcomes in pairs:
        train, test = outcomes[0].train, outcomes[0].test
        main, sweep = _main(outcomes), _sweep(outcomes)
        theirs = [published.scores(train, test, o.method)[1] for o in main]
        panels.append((f"{train} → {test}", main, [o.method for o in main], theirs))
        if sweep:
            theirs = list(published.SWEEP.get(published.pair(train, test), [None] * len(sweep)))
            panels.append((f"Single by τ, {train} → {test}", sweep, list(map(_tau, sweep)), theirs))
    figure = Figure((3.7 * min(len(panels), 3), 3.2 * -(-len(panels) // 3)), layout="constrained")
    for place, (title, outcomes, names, theirs) in enumerate(panels, 1):
        axes = figure.add_subplot(-(-len(panels) // 3), min(len(panels), 3), place)
        low, high = 100 * np.array([measures.interval(macro_f1, o.counts) for o in outcomes]).T
        axes.hlines(names, low, high, "#1f4f7a", alpha=0.35, linewidth=6, label="95% interval")
        axes.plot([100 * macro_f1(o.counts) for o in outcomes], names, "o", color="#1f4f7a", label="this run")
        axes.plot(np.array(theirs, float), names, "D", color="#d4551a", markersize=5, label="thesis")
        axes.set(title=title, xlabel="Macro-F1, %", xlim=(0, 100), ylim=(len(names) - 0.5, -0.5))
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)


def _main(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [o for o in outcomes if o.split == "test" and not o.remedies]


def _sweep(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [o for o in outcomes if o.tau is not None]


def _tau(outcome: Outcome) -> str:
    return _TAUS.get(outcome.tau or 0, str(outcome.tau))


def _percent(share: float, sign: str = "") -> str:
    return f"{100 * share:{sign}.1f}"


def _with_interval(measure: Measure, counts: Table, sign: str = "") -> str:
    low, high = measures.interval(measure, counts)
    return f"{_percent(measure(counts), sign)} ({100 * low:{sign}.0f} to {100 * high:{sign}.0f})"
