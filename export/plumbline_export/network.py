"""The encoder with all its heads, in PyTorch: fitting and predicting."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from scipy.special import expit
from torch.nn import functional
from transformers import AddedToken, AutoModelForTokenClassification, AutoTokenizer

from plumbline.models.heads import SENTIMENT, Head, coverage, span_means
from plumbline.text.spans import find_words
from plumbline_export.examples import Example
from plumbline_export.fitting import DEVICE, Schedule, logits_of, optimise

# One word in twenty is loaded, so the token loss is small beside a sentence's unless it is scaled up.
_LOADED_WEIGHT = 4.0
_TAUGHT = (Head.WORDING, Head.SLANT, Head.INFORMATIONAL)


class Network:
    def __init__(self, source: str | Path, seed: int = 0) -> None:
        torch.manual_seed(seed)
        self._chance = random.Random(seed)
        self.tokenizer = AutoTokenizer.from_pretrained(source, split_special_tokens=True)
        self.model = AutoModelForTokenClassification.from_pretrained(
            source,
            id2label={head.value: head.name.lower() for head in Head},
            label2id={head.name.lower(): head.value for head in Head},
            attention_probs_dropout_prob=0.0,
            # On a CPU the fused kernel's backward pass takes as long as all the matrix products together.
            attn_implementation="sdpa" if torch.cuda.is_available() else "eager",
        ).to(DEVICE)
        self._new_tokens = False

    def add_tokens(self, labels: set[str]) -> None:
        """Makes each of a mask's labels one token with an embedding to be learnt, as Murayama et al. do."""
        if self.tokenizer.add_tokens(
            [AddedToken(label, single_word=True, normalized=False) for label in sorted(labels)]
        ):
            self.model.resize_token_embeddings(len(self.tokenizer), mean_resizing=False)
            self._new_tokens = True

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def fit(self, examples: Sequence[Example], schedule: Schedule, title: str) -> None:
        self.model.requires_grad_(True)
        self.model.base_model.embeddings.requires_grad_(self._new_tokens)
        optimise(self.model, examples, lambda batch: self._loss(batch, schedule.longest), schedule, self._chance, title)

    @torch.inference_mode()
    def label(self, texts: Sequence[str], title: str, longest: int = Schedule.longest) -> list[Example]:
        """The texts with this network's own beliefs about bias as their targets."""
        self.model.eval()
        order = sorted(set(texts), key=lambda text: (len(text), text))
        labelled = {}
        for start in track(range(0, len(order), 32), title):
            batch = order[start : start + 32]
            logits, present, offsets = self._forward(batch, longest)
            beliefs = _mean(logits, present).sigmoid().tolist()
            loaded = logits[..., Head.LOADED].cpu().numpy()
            for row, text in enumerate(batch):
                words = expit(span_means(find_words(text), offsets[row], loaded[row])).tolist()
                labelled[text] = Example(text, {head: beliefs[row][head] for head in _TAUGHT}, words)
        return [labelled[text] for text in texts]

    def _forward(
        self, texts: list[str], longest: int
    ) -> tuple[torch.Tensor, torch.Tensor, list[list[tuple[int, int]]]]:
        """Each token's logits, which tokens are not padding, and the tokens' offsets."""
        # Few distinct shapes keep oneDNN's cache of compiled kernels small.
        inputs = self.tokenizer(
            texts, padding=True, pad_to_multiple_of=4, truncation=True, max_length=longest, return_tensors="pt"
        )
        offsets = [encoding.offsets for encoding in inputs.encodings]
        return logits_of(self.model, inputs), inputs["attention_mask"].float(), offsets

    def _loss(self, batch: Sequence[Example], longest: int) -> torch.Tensor:
        logits, present, offsets = self._forward([example.text for example in batch], longest)
        wanted, known = np.zeros((2, len(batch), len(Head)), np.float32)
        loaded, in_word, in_mention = np.zeros((3, *present.shape), np.float32)
        sentiments = np.full(len(batch), -1)
        for row, example in enumerate(batch):
            for head, probability in example.targets.items():
                wanted[row, head], known[row, head] = probability, 1
            if example.loaded:
                cover = coverage(find_words(example.text), offsets[row])
                loaded[row] = np.minimum(np.array(example.loaded) @ cover, 1)
                in_word[row] = cover.max(axis=0)
            if example.mention:
                in_mention[row] = coverage([example.mention[0]], offsets[row])[0]
                sentiments[row] = example.mention[1] if in_mention[row].any() else -1
        tensor, entropy = logits.new_tensor, functional.binary_cross_entropy_with_logits
        sentences = entropy(_mean(logits, present), tensor(wanted), tensor(known), reduction="sum")
        words = entropy(logits[..., Head.LOADED], tensor(loaded), tensor(in_word), reduction="sum")
        mentions = functional.cross_entropy(
            _mean(logits, tensor(in_mention))[:, SENTIMENT], tensor(sentiments).long(), ignore_index=-1, reduction="sum"
        )
        return (sentences + _LOADED_WEIGHT * words / present.sum(dim=1).mean() + mentions) / len(batch)


def _mean(logits: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (logits * weights[..., None]).sum(dim=1) / weights.sum(dim=1, keepdim=True).clamp(min=1)
