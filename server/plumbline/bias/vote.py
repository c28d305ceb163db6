"""IndiVec (the thesis, section 3.1.3): the five indicators nearest to a descriptor vote on its label."""

import uuid
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from plumbline.bias.results import Neighbour
from plumbline.errors import PlumblineError
from plumbline.models.vectors import cosine_collection, memory_store
from plumbline.records import Label

VECTORS, TEXTS = "indicators.npz", "indicators.jsonl"
VOTERS = 5
_FORMAT = 1


class Indicator(BaseModel, frozen=True):
    label: Label
    # The labelled text, and what the LLM wrote of it.
    text: str | None = None
    indicator: str | None = None


class IndicatorStore:
    """The files are the record. Chroma indexes them in memory, so any number of processes may read them."""

    def __init__(self, vectors: NDArray[np.float32], indicators: Sequence[Indicator]) -> None:
        self._indicators = indicators
        client, name = memory_store(), f"indicators-{uuid.uuid4()}"
        self._index = cosine_collection(client, name)
        weakref.finalize(self, client.delete_collection, name).atexit = False
        size = client.get_max_batch_size()
        for start in range(0, len(vectors), size):
            portion = vectors[start : start + size]
            self._index.add([str(start + row) for row in range(len(portion))], portion)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            with np.load(folder / VECTORS) as stored:
                if stored["format"] != _FORMAT:
                    raise ValueError("a newer Plumbline wrote them")
                vectors, indicators = stored["vectors"], [Indicator(label=label) for label in stored["labels"].tolist()]
            if (folder / TEXTS).exists():
                lines = (folder / TEXTS).read_bytes().splitlines()
                indicators = [Indicator.model_validate_json(line) for line, _ in zip(lines, vectors, strict=True)]
        except (OSError, ValueError, KeyError, BadZipFile) as error:
            raise PlumblineError(
                f"Cannot read the indicators in {folder} ({error}). `make train ROLE=descriptor` writes them."
            ) from error
        return cls(vectors.astype(np.float32), indicators)

    def nearest(self, vector: NDArray[np.float32]) -> list[Neighbour]:
        found = self._index.query([vector], n_results=VOTERS, include=["distances"])
        return [
            Neighbour(**self._indicators[int(row)].model_dump(), similarity=round(1 - distance, 3))
            for row, distance in zip(found["ids"][0], found["distances"][0], strict=True)
        ]


def save_indicators(folder: Path, vectors: NDArray[np.float32], indicators: Sequence[Indicator]) -> None:
    labels = [indicator.label for indicator in indicators]
    np.savez(folder / VECTORS, format=_FORMAT, vectors=vectors.astype(np.float16), labels=labels)
    (folder / TEXTS).write_text("".join(indicator.model_dump_json() + "\n" for indicator in indicators), "utf-8")


def biased_share(neighbours: Sequence[Neighbour]) -> float:
    return sum(neighbour.label == "biased" for neighbour in neighbours) / len(neighbours)
