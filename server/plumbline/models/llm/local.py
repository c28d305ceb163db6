"""A GGUF model, run in a worker process so that a native crash cannot take the server down."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from plumbline.errors import LlmUnavailable
from plumbline.models.devices import Gpu
from plumbline.models.llm.prompt import Piece, Prompt, Steps


class OutOfGpuMemory(LlmUnavailable):
    pass


class LocalModel:
    def __init__(self, path: Path, gpu: Gpu | None) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._gpu = gpu
        self._worker = subprocess.Popen(
            # -P keeps the working directory out of the worker's imports.
            [sys.executable, "-P", "-m", "plumbline.models.llm.worker", path, str(gpu.free if gpu else 0)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
        )
        try:
            loaded = self._hear()
        except BaseException:
            self.close()
            raise
        self.device = "CPU"
        if gpu and loaded["offloaded"]:
            self.device = f"{gpu.kind} ({gpu.name}, {loaded['offloaded']} of {loaded['layers']} layers)"

    @property
    def alive(self) -> bool:
        return self._worker.poll() is None

    def generate(self, prompts: Sequence[Prompt]) -> Steps:
        self._tell(json.dumps([prompt.model_dump() for prompt in prompts]))
        try:
            while "done" not in (message := self._hear()):
                yield [Piece(*piece) for piece in message["pieces"]]
        except (GeneratorExit, KeyboardInterrupt):
            with suppress(LlmUnavailable):
                self._tell("")
                while "done" not in self._hear():
                    pass
            raise

    def close(self) -> None:
        self._worker.kill()
        self._worker.wait()
        for file in filter(None, [self._worker.stdin, self._worker.stdout, self._log]):
            with suppress(OSError):
                file.close()

    def _tell(self, line: str) -> None:
        assert self._worker.stdin
        try:
            self._worker.stdin.write(line.encode() + b"\n")
            self._worker.stdin.flush()
        except OSError as error:
            raise self._failure(None) from error

    def _hear(self) -> dict[str, Any]:
        assert self._worker.stdout
        line = self._worker.stdout.readline()
        if not line.endswith(b"\n"):
            self._worker.wait()
            raise self._failure(None)
        message: dict[str, Any] = json.loads(line)
        if "error" in message:
            raise self._failure(message["error"])
        return message

    def _failure(self, message: str | None) -> LlmUnavailable:
        self._log.seek(0)
        log = self._log.read().decode(errors="replace").strip()
        if self._gpu and any(sign in log.lower() for sign in ("out of memory", "failed to allocate", "outofmemory")):
            return OutOfGpuMemory(f"{self._gpu.name} ran out of memory.")
        cause = f" ({log.splitlines()[-1]})" if log else ""
        return LlmUnavailable(message or f"The language model stopped unexpectedly{cause}. Try again to restart it.")
