"""Training a stance classifier: an adapter to an English NLI model, or a whole multilingual encoder."""

import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from plumbline import storage
from plumbline.errors import PlumblineError
from plumbline.models.card import CARD, OPINIONS, Card, StanceFit
from plumbline.models.suite import Models
from plumbline.stance.propositions import proposition
from plumbline.text.language import language_of
from plumbline.text.typography import plain
from plumbline_export.adapter import add_adapter, merge_adapter
from plumbline_export.classifier import Case, Classifier
from plumbline_export.datasets import Claim
from plumbline_export.fitting import Schedule
from plumbline_export.onnx_export import export_unchecked, require_replaceable
from plumbline_export.sample import SAMPLE
from plumbline_export.stance.data import Argument, Merge
from plumbline_export.stance.thresholds import fit_thresholds

NLI = "cross-encoder/nli-deberta-v3-xsmall"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MORE_QUESTIONS = [["irrelevant", "relevant"], ["uncheckable", "checkable"]]
# Each topic is seen from one side only, so a model could ignore its verb. Half of the rows get the opposite one.
_OPPOSITES = [
    *(("ban", "allow"), ("banned", "allowed"), ("prohibit", "permit"), ("prohibited", "permitted")),
    *(("forbidden", "legal"), ("legalize", "outlaw"), ("abolished", "kept"), ("eliminate", "keep")),
    *(("abandon", "maintain"), ("cancel", "retain"), ("stop", "continue"), ("restrict", "encourage")),
    *(("encouraged", "discouraged"), ("support", "oppose"), ("promote", "limit"), ("accept", "reject")),
    *(("raise", "lower"), ("harmful", "beneficial"), ("threat", "benefit"), ("mandatory", "voluntary")),
    *(("compulsory", "optional"), ("fund", "stop funding"), ("invest in", "cut spending on"), ("subsidize", "tax")),
]
_OPPOSITE = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}
_TURNABLE = re.compile(rf"\b(?:{'|'.join(_OPPOSITE)})\b")
_MOST_WITHOUT_OPINION = 1.5  # times those with one, in each of an adapter's passes


def train_stance(
    rows: Sequence[Argument],
    claims: Sequence[Claim],
    models: Models,
    out: Path,
    base: str | None,
    merge: Merge,
    epochs: int,
    seed: int,
) -> None:
    require_replaceable(out, "config.json")
    training = [row for row in rows if row.split == "train"]
    if len({row.opinion for row in training}) < 2:
        raise PlumblineError("Training needs rows with at least two of the opinions for, against and none.")
    ((language, _),) = Counter(language_of(row.text) for row in training[:200]).most_common(1)
    whole = all(row.relevance and row.fact_checkability for row in training)
    if language != "en" and not whole:
        raise PlumblineError("For another language than English, rows need relevance and fact_checkability too.")
    classifier = Classifier(base or (MULTILINGUAL if whole else NLI), [OPINIONS, *_MORE_QUESTIONS * whole], seed)
    adapts = None if whole or base else NLI
    chance = random.Random(seed)
    if adapts:
        add_adapter(classifier.model)
        cases = [_case(row, merge, whole, chance) for _ in range(epochs) for row in _thinned(training, chance)]
        classifier.fit(cases, Schedule(6e-4, batch_size=16, longest=80), "Training the adapter", balance=0)
        merge_adapter(classifier.model, out)
    else:
        cases = [_case(row, merge, whole, chance) for row in training]
        classifier.fit(cases, Schedule(1e-4, epochs, batch_size=24, longest=112), "Training", balance=0.5)
    fit = StanceFit(language=language, whole=whole, relevant_from=-1)
    card = Card(name=out.resolve().name, role="stance", kind="classifier", longest=256, adapts=adapts, stance=fit)
    classifier.save(out, card)
    held_out = [row for row in rows if row.split == "validation"]
    sample = [(plain(row.text).text, proposition(row.topic).statement) for row in (held_out or training)[:300]]
    (out / SAMPLE).write_text(json.dumps(sample), "utf-8")
    with tempfile.TemporaryDirectory() as temporary:
        # Thresholds are fitted to the exported model, since that is what serves.
        export_unchecked(str(out), Path(temporary, "onnx"))
        fit = fit_thresholds(models, Path(temporary, "onnx"), held_out, claims, merge)
    storage.save(out / CARD, card.model_copy(update={"stance": fit}), private=False)


def _thinned(rows: Sequence[Argument], chance: random.Random) -> list[Argument]:
    opinions, others = ([row for row in rows if (row.opinion != "none") == wanted] for wanted in (True, False))
    return opinions + chance.sample(others, min(len(others), int(_MOST_WITHOUT_OPINION * len(opinions))))


def _case(row: Argument, merge: Merge, whole: bool, chance: random.Random) -> Case:
    statement, turned = proposition(row.topic)
    if chance.random() < 0.5 and (verb := _TURNABLE.search(statement)):
        statement, turned = statement.replace(verb[0], _OPPOSITE[verb[0]], 1), not turned
    against, favour, none = (float(row.opinion == opinion) for opinion in OPINIONS)
    answers = [[favour, against, none] if turned else [against, favour, none]]
    answers += [[float(not yes), float(bool(yes))] for yes in (row.relevant(merge), row.checkable) if whole]
    return Case(plain(row.text).text, tuple(answers), statement)
