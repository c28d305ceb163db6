"""What an LLM wrote, kept on disk by a digest of the LLM and the prompt."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from plumbline.models.llm.prompt import Lines, Prompt


class Notebook:
    def __init__(self, folder: Path, llm: str) -> None:
        from diskcache import Cache

        self._cache, self._llm = Cache(str(folder), eviction_policy="none"), llm

    def get(self, prompt: Prompt) -> list[str] | None:
        lines: list[str] | None = json.loads(self._cache.get(self._key(prompt), "null"))
        return lines

    def add(self, prompts: Sequence[Prompt], lines: Lines) -> None:
        for prompt, written in zip(prompts, lines, strict=True):
            self._cache[self._key(prompt)] = json.dumps(written)

    def close(self) -> None:
        self._cache.close()

    def _key(self, prompt: Prompt) -> str:
        return hashlib.sha256(f"1 {self._llm} {prompt.model_dump_json(exclude_defaults=True)}".encode()).hexdigest()
