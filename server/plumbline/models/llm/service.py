"""The LLM as features use it: loaded on demand, shared in turns, remembered, and unloaded when idle."""

import threading
import time
from collections import OrderedDict
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from plumbline.errors import Busy
from plumbline.models.devices import find_gpu
from plumbline.models.llm.endpoint import Endpoint, host_of, is_remote
from plumbline.models.llm.local import LocalModel, OutOfGpuMemory
from plumbline.models.llm.notebook import Notebook
from plumbline.models.llm.prompt import Lines, Prompt
from plumbline.models.llm.status import LlmStatus
from plumbline.models.llm.turns import Turns
from plumbline.models.provision import Provision
from plumbline.settings import Settings

_REMEMBERED = 512  # requests
HEARTBEAT = 0.25  # seconds


class Progress(NamedTuple):
    # Empty while nothing new has been written.
    lines: Lines
    done: bool = False


_WAITING = Progress([])


class Llm:
    def __init__(self, settings: Settings, provision: Provision) -> None:
        self._settings, self._provision = settings, provision
        self._turns = Turns()
        self._runtime: LocalModel | Endpoint | None = None
        self._name = settings.llm_model if settings.endpoint else None
        self._loading = False
        self._gpu_failed = False
        self._memory: OrderedDict[tuple[Prompt, ...], Lines] = OrderedDict()
        self._remembering = threading.Lock()
        self._idle: threading.Timer | None = None
        self.tokens_written = 0
        # Not counting the reading of prompts.
        self.seconds_writing = 0.0

    @property
    def name(self) -> str:
        return self._name or ("The endpoint's model" if self._settings.endpoint else self._provision.model.name)

    @property
    def identity(self) -> str:
        """Equal for the same LLM only, as far as can be told."""
        if url := self._settings.endpoint:
            self._name = self._name or self._connect(url).model
            return f"{self._name} at {host_of(url)}"
        return self._provision.model.identity

    def status(self) -> LlmStatus:
        runtime = self._runtime
        if url := self._settings.endpoint:
            host = host_of(url)
            return LlmStatus(
                state="ready" if runtime else "asleep", model=self.name, device=host, remote=is_remote(url)
            )
        status = self._provision.status()
        if self._gpu_failed:
            advice = "The GPU ran out of memory, so the CPU is used. Free some, then restart with `plumbline serve`."
            status = status.model_copy(update={"device": "CPU", "advice": advice})
        if isinstance(runtime, LocalModel):
            return status.model_copy(update={"state": "ready", "device": runtime.device})
        if self._loading:
            return status.model_copy(update={"state": "loading", "message": f"Loading {status.model}."})
        return status

    def write(self, prompts: Sequence[Prompt], bulk: bool = False) -> Generator[Progress, None, None]:
        """Reports at least every few seconds, waiting or writing. Closing it cancels the work."""
        if not self._settings.llm_cache:
            return (yield from self._write(prompts, bulk))
        with closing(Notebook(self._settings.llm_cache, self.identity)) as notebook:
            new = [prompt for prompt in dict.fromkeys(prompts) if notebook.get(prompt) is None]
            with closing(self._write(new, bulk)) as steps:
                for lines, done in steps:
                    if done:
                        notebook.add(new, lines)
                    yield _WAITING
            yield Progress([notebook.get(prompt) or [] for prompt in prompts], done=True)

    def _write(self, prompts: Sequence[Prompt], bulk: bool) -> Generator[Progress, None, None]:
        # Rounding depends on what is decoded together, so prompts are remembered only in the company that they had.
        key = tuple(prompts)
        with self._remembering:
            lines = self._memory.get(key) if prompts else []
        while lines is None:
            lines = yield from self._take_turn(prompts, bulk)
        with self._remembering:
            self._memory[key] = lines
            self._memory.move_to_end(key)
            if len(self._memory) > _REMEMBERED:
                self._memory.popitem(last=False)
        yield Progress(lines, done=True)

    def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        runtime, self._runtime = self._runtime, None
        if runtime:
            runtime.close()

    def _take_turn(self, prompts: Sequence[Prompt], bulk: bool) -> Generator[Progress, None, Lines | None]:
        """None if the work must start again: it gave way to a reader, or moves to the CPU."""
        lines = [[""] * len(prompt.branches) for prompt in prompts]
        with self._turns.join(bulk) as ticket:
            while not self._turns.take(ticket, HEARTBEAT):
                yield _WAITING
            try:
                runtime = yield from self._load()
                with closing(runtime.generate(prompts)) as steps:
                    previous = time.monotonic()
                    for pieces in steps:
                        if self._turns.overtaken(ticket):
                            return None
                        for piece in pieces:
                            lines[piece.prompt][piece.branch] += piece.text
                            self.tokens_written += piece.tokens
                        now = time.monotonic()
                        self.seconds_writing += (now - previous) * any(piece.tokens for piece in pieces)
                        previous = now
                        yield Progress(lines) if pieces else _WAITING
            except OutOfGpuMemory:
                self._gpu_failed = True
                self.close()
                return None
            finally:
                self._loading = False
                self._restart_idle_timer()
        return lines

    def _load(self) -> Generator[Progress, None, LocalModel | Endpoint]:
        if isinstance(self._runtime, LocalModel) and not self._runtime.alive:
            self.close()
        if not self._runtime:
            self._loading = True
            yield _WAITING
            if url := self._settings.endpoint:
                self._name = self._connect(url).model
            else:
                model = self._provision.model
                self._runtime = LocalModel(model.path, None if self._gpu_failed else find_gpu())
                self._name = model.name
        assert self._runtime
        return self._runtime

    def _connect(self, url: str) -> Endpoint:
        self._runtime = endpoint = Endpoint(url, self._settings.llm_model, self._settings.llm_key)
        return endpoint

    def _restart_idle_timer(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._settings.idle_minutes:
            self._idle = threading.Timer(self._settings.idle_minutes * 60, self._unload)
            self._idle.daemon = True
            self._idle.start()

    def _unload(self) -> None:
        with suppress(Busy), self._turns.join(bulk=True) as ticket:
            if self._turns.take(ticket, 0):
                self.close()
