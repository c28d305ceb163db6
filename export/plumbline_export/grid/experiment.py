"""The thesis's grid (chapter 4): train on one granularity and test on the other, with each method."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from plumbline.bias.alignment import Alignment
from plumbline.bias.consultation import classify
from plumbline.bias.vote import Indicator, IndicatorStore, biased_share
from plumbline.bias.zero_shot import zero_shot_prompt, zero_shot_score
from plumbline.errors import Unjudgeable
from plumbline.measures import Table, by_item
from plumbline.models.card import Card
from plumbline.models.encoder import Encoder
from plumbline.models.onnx import on_all_cores
from plumbline.models.suite import Models
from plumbline.text.labelled import Judged
from plumbline_export.classifier import BIAS, Classifier, bias_case
from plumbline_export.describing import in_portions
from plumbline_export.grid.presets import Preset
from plumbline_export.grid.samples import Sample
from plumbline_export.onnx_export import export_unchecked

# No cosine reaches these: always expand, and never.
ALWAYS, NEVER = -1.0, 2.0
SWEEP = (ALWAYS, 0.2, 0.3, 0.4, 0.5, NEVER)


@dataclass(frozen=True)
class Outcome:
    train: str
    test: str
    method: str
    # One row of a confusion table for each item.
    counts: Table
    split: str = "test"
    # Of a step of the sweep.
    tau: float | None = None
    # The method that a remedy is added to.
    remedies: str | None = None


class Experiment:
    def __init__(self, models: Models, preset: Preset) -> None:
        self._preset, self._describer = preset, preset.describer(models)
        self._embedder = models.embedder
        self._aligned = replace(Alignment.serving(models), marked=False, balanced=False, by_names=False)
        self._raw = replace(self._aligned, tau=NEVER, reduced=False, budget=preset.cut)

    def run(self, train: Sample, test: Sample) -> Iterator[Outcome]:
        def outcome(method: str, scores: Sequence[float | None], split: str = "test") -> Outcome:
            truths = [row.label == "biased" for row in test.splits[split]]
            counts = by_item(truths, [None if score is None else score >= 0.5 for score in scores])
            return Outcome(train.name, test.name, method, counts, split)

        def descriptors(how: Alignment, split: str = "test") -> list[str]:
            return self._describer.describe(test.splits[split], how, told=False)

        rows = train.splits["train"]
        raw, aligned = (self._describer.describe(rows, how, told=True) for how in (self._raw, self._aligned))
        single, double, on_text = (self._train(rows, texts) for texts in (raw, aligned, [row.text for row in rows]))
        yield outcome("IndiVec", self._vote(rows, raw, descriptors(self._raw)))
        yield outcome("FT_BERT", on_text([row.text for row in test.splits["test"]]))
        yield outcome("IndiVec (CL)", single(descriptors(self._raw)))
        yield outcome("Single", single(descriptors(self._aligned)))
        yield outcome("Double", double(descriptors(self._aligned)))
        yield outcome("Zero-shot", in_portions(self._zero_shot, test.splits["test"], "Asking for labels"))

        remedies = {"balanced reduction": replace(self._aligned, balanced=True)}
        if test.unit == "sentence":
            remedies = {
                "marked sentence": replace(self._aligned, marked=True),
                "shared names": replace(self._aligned, by_names=True),
            }
        held_out = ["validation"] * (test.unit == "sentence" and bool(test.splits["validation"]))
        for split in held_out:
            yield outcome("Double", double(descriptors(self._aligned, split)), split)
            for tau in SWEEP:
                scores = single(descriptors(replace(self._aligned, tau=tau), split))
                yield replace(outcome("Single", scores, split), tau=tau)
        for name, how in remedies.items():
            for split in [*held_out, "test"]:
                yield replace(outcome(name, double(descriptors(how, split)), split), remedies="Double")

    def compression(self, articles: Sequence[Judged]) -> dict[str, float]:
        """The mean of 1 − characters kept / characters, for each reduction (section 4.4.3.1)."""

        def ratio(how: Alignment) -> float:
            aligned = in_portions(lambda rows: self._describer.align(rows, how), articles, "Reducing")
            return fmean(1 - len(" ".join(s.text for s in text.read)) / len(text.passage.text) for text in aligned)

        return {"plain": ratio(self._aligned), "balanced": ratio(replace(self._aligned, balanced=True))}

    def _train(self, rows: Sequence[Judged], texts: Sequence[str]) -> Callable[[Sequence[str]], list[float]]:
        """The classifier as it would serve: exported to int8 ONNX."""
        classifier, schedule = Classifier(self._preset.base, BIAS), self._preset.schedule
        cases = [bias_case(text, row.label) for row, text in zip(rows, texts, strict=True)]
        classifier.fit(cases, schedule, "Training")
        with tempfile.TemporaryDirectory() as folder:
            classifier.save(Path(folder), Card(name="grid", kind="classifier", longest=schedule.longest))
            export_unchecked(folder, Path(folder, "onnx"))
            encoder = Encoder(Path(folder, "onnx"))
        return lambda texts: on_all_cores(lambda text: classify(encoder, text), texts)

    def _vote(self, rows: Sequence[Judged], indicators: Sequence[str], descriptors: Sequence[str]) -> list[float]:
        store = IndicatorStore(self._embedder.embed(indicators), [Indicator(label=row.label) for row in rows])
        return [biased_share(store.nearest(vector)) for vector in self._embedder.embed(descriptors)]

    def _zero_shot(self, rows: Sequence[Judged]) -> list[float | None]:
        scores: list[float | None] = []
        for (line,) in self._describer.write(list(map(zero_shot_prompt, self._describer.align(rows, self._raw)))):
            try:
                scores.append(zero_shot_score(line))
            except Unjudgeable:
                scores.append(None)
        return scores
