"""Named entities, from a token classifier with BIO labels. Only models trained with an entity mask need it."""

import json
from pathlib import Path

from plumbline.models.onnx import OnnxModel, Output
from plumbline.text.masks import Entity
from plumbline.text.spans import Span


class EntityTagger:
    def __init__(self, folder: Path) -> None:
        self._model = OnnxModel(folder / "model.onnx", folder / "tokenizer.json", Output(per_token=True))
        self._labels: dict[str, str] = json.loads((folder / "config.json").read_bytes())["id2label"]

    def find(self, text: str) -> list[Entity]:
        entities: list[Entity] = []
        inside, previous_end = False, -1
        for window in self._model.run(text):
            for (start, end), best in zip(window.offsets, window.output.argmax(axis=1), strict=True):
                if start == end:
                    continue
                position, _, tag = self._labels[str(best)].partition("-")
                # The tagger was trained on first pieces: the later pieces of a word follow the first.
                same_word = start == previous_end and text[start - 1 : start + 1].isalnum()
                if inside and (same_word or (position == "I" and tag == entities[-1].tag)):
                    entities[-1] = Entity(Span(entities[-1].span.start, end), entities[-1].tag)
                elif inside := bool(tag) and not same_word:
                    entities.append(Entity(Span(start, end), tag))
                previous_end = end
        return entities
