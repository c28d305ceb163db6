"""All that the LLM is asked about one text, and the verdict and explanation that come of its answers."""

from collections.abc import Sequence
from typing import Any

from plumbline.bias import combination
from plumbline.bias.alignment import Aligned
from plumbline.bias.descriptor import BRANCHES, aspects_alone, descriptor_prompt
from plumbline.bias.explanation import Explainer
from plumbline.bias.features import probability
from plumbline.bias.request import Method
from plumbline.bias.results import Check, Explanation, Opinion
from plumbline.bias.vote import IndicatorStore, biased_share
from plumbline.bias.zero_shot import zero_shot_prompt, zero_shot_score
from plumbline.models.encoder import Encoder
from plumbline.models.heads import Head
from plumbline.models.llm.prompt import Lines
from plumbline.models.suite import Models
from plumbline.records import Verdict, label_of

_SOURCES = {
    "zero-shot": "the language model's own label",
    "vote": "the vote of the nearest indicators",
    "descriptor": "the language model's description",
}


class Consultation:
    def __init__(self, models: Models, aligned: Aligned, check: Check, method: Method, explain: bool) -> None:
        self._models, self._aligned, self._check, self._method = models, aligned, check, method
        self._explainer = Explainer(aligned, check) if explain else None
        self._explaining = self._explainer.branches if self._explainer else ()
        branches = self._explaining + (() if method in ("text", "zero-shot") else BRANCHES)
        self.prompts = [descriptor_prompt(aligned).model_copy(update={"branches": branches})] * bool(branches)
        self.prompts += [zero_shot_prompt(aligned)] * (method == "zero-shot")

    def explanation(self, lines: Lines | None = None, done: bool = False) -> Explanation:
        assert self._explainer
        written = lines[0][: len(self._explaining)] if lines else [""] * len(self._explaining)
        return self._explainer.explanation(written, self._models.llm.name, done)

    def result(self, lines: Lines) -> Check:
        check = self._check if self._method == "text" else self._judged(lines[-1])
        if not self._explainer:
            return check
        explanation = self.explanation(lines, done=True)
        if check.opinion and check.label != self._check.label:
            overall = (
                f"The wording alone reads as {self._check.label}, as set out above, "
                f"but {_SOURCES[check.opinion.method]} makes the {check.unit} {check.label}."
            )
            explanation = explanation.model_copy(update={"overall": overall})
        return check.model_copy(update={"explanation": explanation})

    def _judged(self, lines: Sequence[str]) -> Check:
        check, (score, grounds) = self._check, self._opinion(lines)
        final = score
        if self._method == "combined":
            fit = combination.find_fit(self._models)
            weight = fit.weights.get(combination.kind_of(self._aligned.passage)) if fit else None
            final = combination.combine(check.score, score, weight) if weight else check.score
            grounds["weight"] = weight.weight if weight else None
        agrees = label_of(score) == check.label
        opinion = Opinion.scored(score, text_verdict=Verdict.scored(check.score), agrees=agrees, **grounds)
        verdict, sentences = Verdict.scored(final).model_dump(), check.sentences
        if check.unit == "sentence":
            kind = sentences[0].kind if verdict["label"] == "biased" else None
            sentences = [sentences[0].model_copy(update=verdict | {"kind": kind})]
        return check.model_copy(update=verdict | {"method": self._method, "opinion": opinion, "sentences": sentences})

    def _opinion(self, lines: Sequence[str]) -> tuple[float, dict[str, Any]]:
        """Its score, and what it rests on."""
        if self._method == "zero-shot":
            return zero_shot_score(lines[0]), {"method": "zero-shot"}
        descriptor = aspects_alone(lines[len(self._explaining) :])
        if self._method == "vote":
            store = self._models.load("descriptor", IndicatorStore.load)
            neighbours = store.nearest(self._models.embedder.embed([descriptor])[0])
            return biased_share(neighbours), {"method": "vote", "descriptor": descriptor, "neighbours": neighbours}
        score = classify(self._models.load("descriptor", Encoder), descriptor)
        return score, {"method": "descriptor", "descriptor": descriptor}


def classify(classifier: Encoder, text: str) -> float:
    return probability(classifier.read(text).heads[Head.WORDING])
