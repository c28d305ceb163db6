"""Where sentences stand on a proposition (Katsuyama et al.): relevance, checkability and opinion, then one rule."""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plumbline.errors import PlumblineError, TooLarge, Unjudgeable
from plumbline.models.card import OPINIONS, StanceFit
from plumbline.models.choice import SHIPPED, model_folder
from plumbline.models.heads import Head
from plumbline.models.llm.sampling import softmax
from plumbline.models.onnx import on_all_cores
from plumbline.models.suite import Models
from plumbline.records import Failure, Progress
from plumbline.stance.propositions import proposition
from plumbline.stance.records import SentenceStance, Stance, StanceRequest, Stances, Tally
from plumbline.text.language import is_english, language_of
from plumbline.text.sentences import LONGEST_SENTENCE, split_within_limit
from plumbline.text.spans import WORD
from plumbline.text.typography import plain

_PORTION = 64  # sentences, between which a cancellation is noticed
# A cosine. Below it, a sentence is relevant only if it has an opinion on the proposition.
_CLEARLY_RELEVANT = 0.25


@dataclass(frozen=True)
class Evidence:
    """What the models say of a sentence. Thresholds are fitted to this, and applied to it."""

    checkable: float
    # A logit, or for a model without a relevance output, a cosine.
    relevant: float | None = None
    # A logit for each of `OPINIONS`, on the proposition without its negation.
    opinions: NDArray[np.float32] | None = None
    negated: bool = False


def judge_text(models: Models, request: StanceRequest) -> Generator[Progress, None, Stances]:
    sentences = split_within_limit(request.text)
    folder, judged = _model_for(models, request), list[SentenceStance]()
    card = models.card(folder)
    for start in range(0, len(sentences), _PORTION):
        yield Progress(step="Judging sentences", done=start, total=len(sentences))
        portion = sentences[start : start + _PORTION]
        found = gather(models, folder, [(sentence.text, request.topic) for sentence in portion])
        judged += [
            SentenceStance(**decide(evidence, card.stance).model_dump(), **s.span._asdict(), text=s.text)
            for s, evidence in zip(portion, found, strict=True)
        ]
    sides = Counter((sentence.opinion, sentence.verdict != "other") for sentence in judged)
    tally = Tally(
        for_with_evidence=sides["for", True],
        against_with_evidence=sides["against", True],
        for_without_evidence=sides["for", False],
        against_without_evidence=sides["against", False],
        checkable=sum(sentence.checkable for sentence in judged),
    )
    return Stances(topic=request.topic or None, model=card.name, tally=tally, sentences=judged)


def judge_rows(models: Models, rows: Sequence[StanceRequest | Failure]) -> list[Stance | Failure]:
    """Each row's text is taken as one sentence."""
    results: dict[int, Stance | Failure] = {}
    by_model: dict[Path, dict[int, tuple[str, str | None]]] = {}
    for number, row in enumerate(rows):
        try:
            if isinstance(row, Failure):
                results[number] = row
            elif len(row.text) > 10 * LONGEST_SENTENCE:
                raise TooLarge(f"A row is one sentence, of up to {10 * LONGEST_SENTENCE:,} characters.")
            else:
                by_model.setdefault(_model_for(models, row), {})[number] = row.text, row.topic
        except PlumblineError as error:
            results[number] = Failure.of(error)
    for folder, pairs in by_model.items():
        fit, found = models.card(folder).stance, gather(models, folder, list(pairs.values()))
        results |= {number: decide(evidence, fit) for number, evidence in zip(pairs, found, strict=True)}
    return [results[number] for number in range(len(rows))]


def gather(models: Models, folder: Path, pairs: Sequence[tuple[str, str | None]]) -> list[Evidence]:
    """For pairs of a sentence and a proposition."""
    fit = models.card(folder).stance
    whole = fit.whole
    claims = {topic: proposition(topic) for _, topic in pairs if topic}
    classifier = models.load_from(folder, models.pair_classifier) if claims or whole else None
    if not whole:
        encoder = models.shipped_encoder
        texts = list(dict.fromkeys(part for text, topic in pairs if topic for part in (text, claims[topic].statement)))
        vectors = dict(zip(texts, models.embedder.embed(texts), strict=True)) if texts else {}

    def read(pair: tuple[str, str | None]) -> Evidence:
        text, claim = pair[0], claims.get(pair[1] or "")
        if classifier and whole:
            logits = classifier.logits(plain(text).text, claim.statement if claim else "")
            relevant, checkable = float(logits[4] - logits[3]), float(logits[6] - logits[5])
            return Evidence(checkable, relevant, logits[:3], claim.negated) if claim else Evidence(checkable)
        checkable = encoder.read(text).heads[Head.CHECKABLE]
        if not (classifier and claim):
            return Evidence(checkable)
        cosine = float(vectors[text] @ vectors[claim.statement])
        if cosine < fit.relevant_from:
            return Evidence(checkable, cosine)
        return Evidence(checkable, cosine, classifier.logits(plain(text).text, claim.statement), claim.negated)

    return on_all_cores(read, pairs)


def decide(evidence: Evidence, fit: StanceFit) -> Stance:
    checkable = float(softmax([0, evidence.checkable - fit.checkable_from])[1])
    opinion, side, sureness = "none", None, None
    if evidence.opinions is not None:
        chances = softmax(evidence.opinions + fit.offsets - np.array([0, 0, fit.closeness * (evidence.relevant or 0)]))
        names = ("for", "against", "none") if evidence.negated else OPINIONS
        opinion, side = names[chances.argmax()], names[chances[:2].argmax()]
        sureness = round(float(chances.max()), 3)
    relevant = None if evidence.relevant is None else evidence.relevant >= fit.relevant_from
    if relevant and not fit.whole:
        relevant = opinion != "none" or (evidence.relevant or 0) >= _CLEARLY_RELEVANT
    # The paper's table 1.
    verdict = opinion if relevant and checkable >= 0.5 and opinion != "none" else "other"
    answers = {"relevant": relevant, "checkable": checkable >= 0.5, "opinion": opinion, "verdict": verdict}
    scores = {"checkable_score": round(checkable, 3), "opinion_score": sureness, "side": side}
    return Stance.model_validate(answers | scores)


def _model_for(models: Models, request: StanceRequest) -> Path:
    """The chosen model for texts in its own language, and the shipped one for English."""
    if not WORD.search(request.text):
        raise Unjudgeable("This text has no words to judge.")
    chosen = model_folder(models.settings.home, "stance")
    language = models.card(chosen).stance.language
    if language != "en" and language in (language_of(request.text), language_of(request.topic or request.text)):
        return chosen
    # A few words of ASCII say too little of their language.
    if is_english(request.text) and (not request.topic or request.topic.isascii() or is_english(request.topic)):
        return chosen if language == "en" else SHIPPED / "stance"
    raise Unjudgeable(
        "This text or proposition does not seem to be English. For Japanese, train a model with "
        "`make train ROLE=stance`, as the training guide says."
    )
