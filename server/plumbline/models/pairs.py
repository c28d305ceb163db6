"""A classifier that reads a sentence with a proposition: a whole ONNX model, or an adapter to a model on the hub."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from plumbline.models.card import read_card
from plumbline.models.catalogue import adapted_source
from plumbline.models.downloads import fetched
from plumbline.models.onnx import OnnxModel, Output, damaged

ADAPTER = "adapter.npz"


class PairClassifier:
    def __init__(self, folder: Path, downloads: Path, adapted: bool = True) -> None:
        """Without its adapter, the hub's model tells whether a sentence entails another."""
        self.card = card = read_card(folder)
        gives = Output(per_token=False, width=7 if card.stance.whole else 3)
        if not card.adapts:
            self._model = OnnxModel(folder / "model.onnx", folder / "tokenizer.json", gives, card.longest)
            return
        base = fetched(adapted_source(card.adapts), downloads)
        weights = _weights(base / "model.safetensors", folder / ADAPTER, adapted)
        self._model = OnnxModel(folder / "model.onnx", base / "tokenizer.json", gives, card.longest, weights)

    def logits(self, sentence: str, proposition: str) -> NDArray[np.float32]:
        return self._model.run(sentence, proposition)[0].output


def _weights(base: Path, adapter: Path, adapted: bool) -> dict[str, NDArray[np.float32]]:
    """The base's weights with LoRA's product added to each (W + B A), and some replaced whole."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        weights = load_file(base)
        with np.load(adapter) as changes:
            for name in changes["used"].tolist() if adapted else []:
                weights[name] = changes.get(name, weights[name]).astype(np.float32, copy=False)
                if f"{name}.A" in changes:
                    weights[name] += changes[f"{name}.B"].astype(np.float32) @ changes[f"{name}.A"]
            return {name: weights[name] for name in changes["used"].tolist()}
    except (OSError, ValueError, KeyError, BadZipFile, SafetensorError) as error:
        raise damaged(base if isinstance(error, SafetensorError) else adapter, str(error)) from error
