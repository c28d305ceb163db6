"""The methods side by side, as they serve, measured through the function behind `plumbline check --batch`."""

from collections.abc import Sequence

import numpy as np

from plumbline import Plumbline, measures
from plumbline.bias.request import Method
from plumbline.bias.results import Check
from plumbline.measures import Table, by_item, macro_f1
from plumbline.records import Failure
from plumbline.text.labelled import Judged
from plumbline_export.describing import in_portions
from plumbline_export.markdown import table

METHODS: tuple[Method, ...] = ("text", "descriptor", "vote", "combined")


def compare(plumbline: Plumbline, sets: dict[str, list[Judged]]) -> str:
    lines = []
    for name, rows in sets.items():
        checks = {method: _check(plumbline, rows, method) for method in METHODS}
        counts = {method: _counts(rows, results) for method, results in checks.items()}
        weights = {check.opinion.weight for check in checks["combined"] if isinstance(check, Check) and check.opinion}
        paired = np.hstack([counts["combined"], counts["text"]])
        gain = "{:+.3f} ({:+.3f} to {:+.3f})".format(measures.gain(paired), *measures.interval(measures.gain, paired))
        scores = (f"{macro_f1(counts[method]):.3f}" for method in METHODS)
        lines.append((name, len(rows), *scores, ", ".join(sorted(map(str, weights))), gain))
    return table(["Macro-F1", "Items", *METHODS, "Weight", "combined − text"], lines)


def _check(plumbline: Plumbline, rows: Sequence[Judged], method: Method) -> list[Check | Failure]:
    requests = [row.request | {"method": method} for row in rows]
    return in_portions(lambda portion: list(plumbline.check_rows(portion)), requests, f"Judging by {method}")


def _counts(rows: Sequence[Judged], results: Sequence[Check | Failure]) -> Table:
    said = [result.label == "biased" if isinstance(result, Check) else None for result in results]
    return by_item([row.label == "biased" for row in rows], said)
