"""What the user is told about the LLM."""

from typing import Literal

from pydantic import BaseModel


class LlmStatus(BaseModel, frozen=True, json_schema_serialization_defaults_required=True):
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
