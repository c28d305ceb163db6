"""Fitting the combined verdict's weights to labelled texts, for the LLM and the encoders in use."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import suppress

from plumbline.bias.analyst import Analyst
from plumbline.bias.combination import FEWEST, fit_weight, kind_of, save_fit
from plumbline.bias.passage import Passage
from plumbline.bias.request import LabelledRequest
from plumbline.bias.results import Calibrated, Check, Fit, Kind
from plumbline.errors import PlumblineError
from plumbline.models.llm.status import Waiting
from plumbline.models.suite import Models
from plumbline.records import Progress

_PORTION = 6  # rows, whose thirty lines are decoded as one batch


def calibrate(
    models: Models, rows: Sequence[LabelledRequest]
) -> Generator[Waiting | Progress | Calibrated, None, None]:
    kinds = _usable(rows)
    done, total = 0, sum(map(len, kinds.values()))
    weights = {}
    for kind, requests in kinds.items():
        scores: list[tuple[float, float, bool]] = []
        for start in range(0, len(requests), _PORTION):
            yield Progress(step="Describing the texts", done=done, total=total)
            portion = requests[start : start + _PORTION]
            checks = yield from Analyst(models).check_rows(portion)
            scores += [
                (check.opinion.text_verdict.score, check.score, row.label == "biased")
                for row, check in zip(portion, checks, strict=True)
                if isinstance(check, Check) and check.opinion
            ]
            done += len(portion)
        weights[kind] = fit_weight(*zip(*scores, strict=True))
    fit = Fit(llm=models.llm.name, weights=weights)
    save_fit(models, fit)
    yield Calibrated(fit=fit)


def _usable(rows: Sequence[LabelledRequest]) -> dict[Kind, list[LabelledRequest]]:
    kinds: dict[Kind, list[LabelledRequest]] = defaultdict(list)
    for row in rows:
        with suppress(PlumblineError):
            kinds[kind_of(Passage.of(row))].append(row.model_copy(update={"method": "descriptor"}))
    usable = {
        kind: requests
        for kind, requests in kinds.items()
        if FEWEST <= sum(row.label == "biased" for row in requests) <= len(requests) - FEWEST
    }
    if not usable:
        raise PlumblineError(
            f"A fit needs at least {FEWEST} biased and {FEWEST} neutral English texts of one kind: "
            "sentences, sentences with their neighbours, or articles."
        )
    return usable
