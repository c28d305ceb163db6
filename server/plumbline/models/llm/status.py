"""What the user is told about the LLM."""

from typing import Literal

from plumbline.records import Result


class LlmStatus(Result, frozen=True):
    # asleep: on disk, and loaded by the next request.
    state: Literal["missing", "preparing", "asleep", "loading", "ready", "failed"]
    model: str
    device: str
    # What is going on, or what to do.
    message: str = ""
    licence: str | None = None
    # Bytes of the download in progress.
    fetched: int = 0
    size: int = 0
    # Why the device is not the best one, with the command that fixes it.
    advice: str | None = None
    # The endpoint is on another machine, so text leaves this one.
    remote: bool = False


class Waiting(Result, frozen=True):
    type: Literal["waiting"] = "waiting"
    llm: LlmStatus
