"""The fine-tuned text encoder."""

import hashlib
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from plumbline.errors import PlumblineError
from plumbline.models.card import read_card
from plumbline.models.entities import EntityTagger
from plumbline.models.heads import Head, span_means
from plumbline.models.onnx import OnnxModel, Output
from plumbline.text.masks import EntityMask, Mask, Masked, MaskKind, unmasked
from plumbline.text.names import NameList
from plumbline.text.spans import Span, find_words

NAMES, HOLDERS, TAGGER = "names.json", "officeholders.jsonl", "tagger"


@dataclass(frozen=True)
class Reading:
    """What the encoder makes of one text."""

    # A logit for each `Head`.
    heads: list[float]
    # The mean hidden state; empty for a plain classifier.
    vector: NDArray[np.float32]
    masked: Masked
    offsets: list[tuple[int, int]]
    # A row for each token, and a column for each `Head`.
    logits: NDArray[np.float32]

    def words(self, above: float = -np.inf) -> list[tuple[Span, float]]:
        """Words of the text as given, with the logit that each is loaded."""
        loaded = self.logits[:, Head.LOADED]
        if not (loaded > above).any():
            return []
        spans = find_words(self.masked.text)
        logits = span_means(spans, self.offsets, loaded)
        return [
            (self.masked.to_source(span), logit) for span, logit in zip(spans, logits, strict=True) if logit > above
        ]


class Encoder:
    def __init__(self, folder: Path) -> None:
        card = read_card(folder)
        self.card, self._folder = card, folder
        try:
            self._mask = load_mask(folder, card.mask)
            self._heads = dict(np.load(folder / "heads.npz")) if card.kind == "heads" else {}
        except (OSError, ValueError, EOFError, BadZipFile) as error:
            raise PlumblineError(f"The model in {folder} is incomplete: {error}") from error
        gives = Output(True, self._heads["weight"].shape[1]) if self._heads else Output(False, 2)
        self._model = OnnxModel(folder / "model.onnx", folder / "tokenizer.json", gives, card.longest)
        self.device = self._model.device

    @cached_property
    def digest(self) -> str:
        """Equal for models that give the same scores."""
        calibration = self.card.calibration.model_dump_json(exclude_defaults=True).encode()
        return hashlib.sha256((self._folder / "model.onnx").read_bytes() + calibration).hexdigest()

    def read(self, text: str, day: date | None = None) -> Reading:
        masked = Masked(text, self._mask, day)
        windows = self._model.run(masked.text)
        if self.card.kind == "classifier":
            logits = np.mean([window.output for window in windows], axis=0)
            margin = float(logits[self.card.biased_label] - logits[1 - self.card.biased_label])
            nothing = np.zeros((0, len(Head)), np.float32)
            return Reading([margin] + [0.0] * (len(Head) - 1), nothing[:, 0], masked, [], nothing)
        states = np.concatenate([window.output for window in windows])
        # einsum stays on this thread, where a matrix product would wake BLAS's own pool.
        logits = np.einsum("td,hd->th", states, self._heads["weight"]) + self._heads["bias"]
        offsets = [offset for window in windows for offset in window.offsets]
        return Reading(logits.mean(axis=0).tolist(), states.mean(axis=0), masked, offsets, logits)


def load_mask(folder: Path, kind: MaskKind) -> Mask:
    """The mask that the model in `folder` was trained with."""
    if kind == "none":
        return unmasked
    if kind == "names":
        return NameList.model_validate_json((folder / NAMES).read_bytes())
    from plumbline.text.offices import Offices, read_holders

    holders = read_holders(folder / HOLDERS) if kind.startswith("office") else []
    return EntityMask(kind, EntityTagger(folder / TAGGER).find, Offices(holders))
