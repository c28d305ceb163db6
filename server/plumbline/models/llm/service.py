"""The LLM as features use it: loaded on demand, shared in turns, remembered, and unloaded when idle."""

import threading
import time
from collections import OrderedDict
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from urllib.parse import urlsplit

from plumbline.errors import Busy, LlmUnavailable
from plumbline.models.devices import find_gpu
from plumbline.models.llm.endpoint import Endpoint, is_remote
from plumbline.models.llm.local import LocalModel, OutOfGpuMemory
from plumbline.models.llm.prompt import Prompt
from plumbline.models.llm.status import LlmStatus
from plumbline.models.llm.turns import Turns
from plumbline.models.provision import Provision
from plumbline.settings import Settings

_REMEMBERED = 512  # prompts
_HEARTBEAT = 0.25  # seconds
# For each prompt, the text of each branch.
Lines = list[list[str]]


class Llm:
    def __init__(self, settings: Settings, provision: Provision) -> None:
        self._settings, self._provision = settings, provision
        self._turns = Turns()
        self._runtime: LocalModel | Endpoint | None = None
        self._loading = False
        self._gpu_failed = False
        self._memory: OrderedDict[Prompt, list[str]] = OrderedDict()
        self._remembering = threading.Lock()
        self._idle: threading.Timer | None = None
        self.tokens_written = 0

    def status(self) -> LlmStatus:
        runtime = self._runtime
        if url := self._settings.endpoint:
            name = runtime.model if isinstance(runtime, Endpoint) else self._settings.llm_model or "The endpoint's model"
            host = urlsplit(url).netloc.rpartition("@")[2]
            return LlmStatus(state="ready" if runtime else "asleep", model=name, device=host, remote=is_remote(url))
        status = self._provision.status()
        if self._gpu_failed:
            advice = "The GPU ran out of memory, so the CPU is used. Free some, then restart with `plumbline serve`."
            status = status.model_copy(update={"device": "CPU", "advice": advice})
        if isinstance(runtime, LocalModel):
            return status.model_copy(update={"state": "ready", "device": runtime.device})
        if self._loading:
            return status.model_copy(update={"state": "loading", "message": f"Loading {status.model}."})
        return status

    def write(self, prompts: Sequence[Prompt], bulk: bool = False) -> Generator[Lines | None, None, Lines]:
        """Yields the lines as they grow, or None to say that it is still waiting. Closing it cancels the work."""
        with self._remembering:
            known = {prompt: self._memory[prompt] for prompt in prompts if prompt in self._memory}
        if new := [prompt for prompt in dict.fromkeys(prompts) if prompt not in known]:
            while self._provision.busy:
                yield None
                time.sleep(_HEARTBEAT)
            finished = False
            while not finished:
                known |= {prompt: [""] * len(prompt.branches) for prompt in new}
                finished = yield from self._take_turn(new, [known[p] for p in new], [known[p] for p in prompts], bulk)
        with self._remembering:
            for prompt, lines in known.items():
                self._memory[prompt] = lines
                self._memory.move_to_end(prompt)
            while len(self._memory) > _REMEMBERED:
                self._memory.popitem(last=False)
        return [known[prompt] for prompt in prompts]

    def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        runtime, self._runtime = self._runtime, None
        if runtime:
            runtime.close()

    def _take_turn(
        self, prompts: list[Prompt], lines: Lines, shown: Lines, bulk: bool
    ) -> Generator[Lines | None, None, bool]:
        """Fills `lines`. False if bulk work gave way to a reader, and must start again."""
        with self._turns.join(bulk) as ticket:
            while not self._turns.take(ticket, _HEARTBEAT):
                yield None
            try:
                runtime = yield from self._load()
                with closing(runtime.generate(prompts)) as steps:
                    for pieces in steps:
                        if self._turns.overtaken(ticket):
                            return False
                        for piece in pieces:
                            lines[piece.prompt][piece.branch] += piece.text
                            self.tokens_written += piece.tokens
                        yield shown if pieces else None
            except OutOfGpuMemory:
                self._gpu_failed = True
                self.close()
                return False
            finally:
                self._loading = False
                self._restart_idle_timer()
        return True

    def _load(self) -> Generator[None, None, LocalModel | Endpoint]:
        if isinstance(self._runtime, LocalModel) and not self._runtime.alive:
            self.close()
        if not self._runtime:
            self._loading = True
            yield None
            if url := self._settings.endpoint:
                self._runtime = Endpoint(url, self._settings.llm_model, self._settings.llm_key)
            elif (status := self._provision.status()).state != "asleep":
                raise LlmUnavailable(status.message)
            else:
                self._runtime = LocalModel(self._provision.model.path, None if self._gpu_failed else find_gpu())
        return self._runtime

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
