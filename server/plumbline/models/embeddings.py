"""Sentence embeddings from all-MiniLM-L6-v2."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plumbline.models.onnx import OnnxModel, on_all_cores
from plumbline.text.typography import plain


class Embedder:
    def __init__(self, folder: Path) -> None:
        self._model = OnnxModel(folder / "onnx" / "model.onnx", folder / "tokenizer.json", longest=256)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Rows of unit length, so that a dot product is a cosine."""
        vectors = np.array(on_all_cores(self._mean_state, texts))
        unit: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _mean_state(self, text: str) -> NDArray[np.float32]:
        states = np.concatenate([window.output for window in self._model.run(plain(text).text)])
        mean: NDArray[np.float32] = states.mean(axis=0)
        return mean
