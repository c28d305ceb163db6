"""The models that are fetched, and which LLM suits a machine."""

import os
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from plumbline.errors import PlumblineError
from plumbline.models.devices import Gpu


@dataclass(frozen=True)
class Source:
    repository: str
    # Shell patterns.
    files: tuple[str, ...]
    # Bytes, where known.
    size: int = 0

    def folder(self, models: Path) -> Path:
        return models / "downloads" / self.repository.replace("/", "--")


@dataclass(frozen=True)
class LlmModel:
    name: str
    path: Path
    licence: str | None = None
    # A ready GGUF file, and the publisher's weights to convert where that cannot be had.
    ready: Source | None = None
    weights: Source | None = None

    @property
    def identity(self) -> str:
        """A fine-tuned model may keep its file's name, so the last weights of any but our own choices count too."""
        if self.name in (_SMALL, _LARGE):
            return self.name
        with self.path.open("rb") as file:
            file.seek(-min(self.path.stat().st_size, 1 << 24), os.SEEK_END)
            return f"{self.name} ({zlib.crc32(file.read()):08x})"


CHECKPOINT_FILES = ("*.safetensors", "*config.json", "model*.json", "tokenizer*", "*_map.json", "*.jinja")
EMBEDDER = Source(
    "Xenova/all-MiniLM-L6-v2", ("onnx/model.onnx", "onnx/model_quantized.onnx", "tokenizer.json"), 114_000_000
)
_SMALL, _LARGE = "SmolLM2-1.7B-Instruct-Q4_K_M", "Llama-3.1-8B-Instruct-Q4_K_M"
# Its weights, its cache and the driver's share, with some left for the desktop.
_ROOM_FOR_8B = 7_000_000_000
_REPOSITORY = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(?::(?P<quantisation>\w+))?")


def adapted_source(repository: str) -> Source:
    return Source(repository, ("model.safetensors", "tokenizer.json"))


def choose_llm(named: str | None, gpu: Gpu | None, models: Path) -> LlmModel:
    """`gpu` is one that llama.cpp can use."""
    if named:
        return _named(named, models)
    if gpu and gpu.total >= _ROOM_FOR_8B:
        name = _LARGE
        ready = Source("bartowski/Meta-Llama-3.1-8B-Instruct-GGUF", (f"Meta-{name}.gguf",), 4_920_000_000)
        return LlmModel(name, models / f"{name}.gguf", "Llama 3.1 Community License", ready)
    return small_llm(models)


def small_llm(models: Path) -> LlmModel:
    name = _SMALL
    ready = Source("HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", (f"{name.lower()}.gguf",), 1_060_000_000)
    weights = Source("HuggingFaceTB/SmolLM2-1.7B-Instruct", CHECKPOINT_FILES, 3_425_000_000)
    return LlmModel(name, models / f"{name}.gguf", "Apache-2.0", ready, weights)


def _named(named: str, models: Path) -> LlmModel:
    path = Path(named).expanduser()
    if path.suffix.lower() == ".gguf" or path.is_file():
        return LlmModel(path.stem, path.resolve())
    if not (hub := _REPOSITORY.fullmatch(named)):
        raise PlumblineError(f'The LLM "{named}" is neither a GGUF file, a hub repository nor an http(s) address.')
    repository, quantisation = hub["repository"], (hub["quantisation"] or "Q4_K_M").upper()
    return LlmModel(
        f"{repository.partition('/')[2]}-{quantisation}",
        models / f"{repository.replace('/', '--')}-{quantisation}.gguf",
        ready=Source(repository, (f"*[.-]{quantisation}.gguf", f"*[.-]{quantisation.lower()}.gguf")),
        weights=None if hub["quantisation"] else Source(repository, CHECKPOINT_FILES),
    )
