"""The bodies of the HTTP API that are not a feature's own records."""

import json
from typing import Any

from pydantic import BaseModel, Field
from pydantic.json_schema import models_json_schema

from plumbline.bias.corrections import Correction
from plumbline.bias.request import Request
from plumbline.bias.results import Check, Explained, Failed, Failure, Judged, Result, Reworded, Status, Waiting

MOST_ROWS = 1000
LARGEST_BODY = 16_000_000  # bytes


class CheckBody(Request, frozen=True):
    explain: bool = False


class BatchBody(BaseModel, frozen=True):
    # Each is a request. One that is not gets an error of its own.
    rows: list[Any] = Field(max_length=MOST_ROWS)
    explain: bool = False


class Batch(Result, frozen=True):
    results: list[Check | Failure]


class Challenge(BaseModel, frozen=True):
    id: str
    nonce: str = Field(min_length=16, max_length=128)


class Proof(Result, frozen=True):
    proof: str


class PairBody(BaseModel, frozen=True):
    browser: str = Field(max_length=60)


class Pairing(Result, frozen=True):
    id: str
    token: str


def schema() -> dict[str, Any]:
    """The JSON Schema from which the extension's types are generated."""
    sent: list[type[BaseModel]] = [Request, Correction]
    received: list[type[BaseModel]] = [Judged, Waiting, Explained, Reworded, Failed, Status, Pairing, Proof]
    _, definitions = models_json_schema([*((m, "validation") for m in sent), *((m, "serialization") for m in received)])
    return {"type": "object", **definitions}


if __name__ == "__main__":
    print(json.dumps(schema()))
