"""Sentence embeddings from all-MiniLM-L6-v2."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plumbline.models.onnx import OnnxModel, Output, on_all_cores
from plumbline.text.typography import plain

DIMENSIONS = 384


class Tokens(NamedTuple):
    # In lower case; empty for the marks at either end.
    pieces: list[str]
    states: NDArray[np.float32]


class Embedder:
    def __init__(self, folder: Path, graph: str = "model.onnx") -> None:
        self._model = OnnxModel(
            folder / "onnx" / graph, folder / "tokenizer.json", Output(True, DIMENSIONS), longest=256
        )

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Rows of unit length, so that a dot product is a cosine."""
        return unit(
            np.reshape(on_all_cores(lambda text: self._read(text).states.mean(axis=0), texts), (-1, DIMENSIONS))
        )

    def tokens(self, texts: Sequence[str]) -> list[Tokens]:
        return on_all_cores(self._read, texts)

    def _read(self, text: str) -> Tokens:
        text = plain(text).text
        windows = self._model.run(text)
        pieces = [text[start:end].lower() for window in windows for start, end in window.offsets]
        return Tokens(pieces, np.concatenate([window.output for window in windows]))


def unit(vectors: ArrayLike) -> NDArray[np.float32]:
    rows = np.asarray(vectors, np.float32)
    scaled: NDArray[np.float32] = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled
