"""Fine-tuning a BERT-family sequence classifier with weighted cross-entropy (the thesis, section 3.4)."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from plumbline import storage
from plumbline.errors import PlumblineError
from plumbline.models.card import CARD, Card
from plumbline_export.fitting import DEVICE, Schedule, logits_of, optimise

BIAS = [["neutral", "biased"]]


class Case(NamedTuple):
    text: str
    # For each question, the probability of each of its choices.
    answers: tuple[Sequence[float], ...]
    # A second text that the first is read with.
    pair: str | None = None


def bias_case(text: str, label: str) -> Case:
    return Case(text, ([float(label == choice) for choice in BIAS[0]],))


class Classifier:
    """It answers one or more questions. Its outputs are the logits of all their choices, side by side."""

    def __init__(self, source: str, questions: Sequence[Sequence[str]], seed: int = 0) -> None:
        torch.manual_seed(seed)
        self._chance, self._sizes = random.Random(seed), [len(choices) for choices in questions]
        labels = dict(enumerate(choice for choices in questions for choice in choices))
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(source, split_special_tokens=True)
            self.model = AutoModelForSequenceClassification.from_pretrained(
                source,
                id2label=labels,
                label2id={label: index for index, label in labels.items()},
                attention_probs_dropout_prob=0.0,
                attn_implementation="eager",
                ignore_mismatched_sizes=True,
            ).to(DEVICE)
        except (OSError, ValueError) as error:
            raise PlumblineError(f"Cannot load {source} as a pretrained encoder: {error}") from error

    def fit(self, cases: Sequence[Case], schedule: Schedule, title: str, balance: float = 1) -> None:
        """An answer weighs as its rarity to the power of `balance`. At 1, all labels weigh the same in all."""
        weights = []
        for answers in zip(*(case.answers for case in cases), strict=True):
            counts = np.sum(answers, axis=0)
            rarity = np.maximum(counts, 1) ** -float(balance)
            weights.append(torch.tensor(rarity * counts.sum() / max(rarity @ counts, 1e-9)).float().to(DEVICE))

        def loss(batch: Sequence[Case]) -> torch.Tensor:
            answers = (
                torch.tensor([np.concatenate(case.answers).tolist() for case in batch]).to(DEVICE).split(self._sizes, 1)
            )
            parts = zip(self.logits(batch, schedule.longest).split(self._sizes, 1), answers, weights, strict=True)
            losses = [functional.cross_entropy(*part, reduction="sum") for part in parts]
            return torch.stack(losses).sum() / len(batch)

        self.model.base_model.embeddings.requires_grad_(False)
        optimise(self.model, cases, loss, schedule, self._chance, title)

    def logits(self, batch: Sequence[Case], longest: int) -> torch.Tensor:
        texts = [case.text if case.pair is None else (case.text, case.pair) for case in batch]
        inputs = self.tokenizer(
            texts, padding=True, pad_to_multiple_of=4, truncation=True, max_length=longest, return_tensors="pt"
        )
        return logits_of(self.model, inputs)

    def save(self, folder: Path, card: Card) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        storage.save(folder / CARD, card, private=False)
