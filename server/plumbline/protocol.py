"""The API's operations and bodies. The server's routes, its clients and their types all come from here."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args

from pydantic import BaseModel, Field
from pydantic.json_schema import models_json_schema

from plumbline.bias.corrections import Correction
from plumbline.bias.request import LabelledRequest, Method, Request
from plumbline.bias.results import Calibrated, Check, Event, Explained, Judged, Reworded
from plumbline.headlines.records import Article, HeadlineRequest, Headlines, Subjects
from plumbline.library.records import (
    Added,
    Additions,
    Articles,
    Clashes,
    Comparison,
    Entries,
    Ids,
    Inquiring,
    Inquiry,
    Page,
    Related,
    Relating,
    Search,
)
from plumbline.models.llm.status import LlmStatus, Waiting
from plumbline.records import Asked, Failed, Failure, Progress, Result, parse_row
from plumbline.stance.records import Stance, StanceRequest, Stances

MOST_ROWS = 1000
LARGEST_BODY = 16_000_000  # bytes

_Asked = TypeVar("_Asked", bound=BaseModel)
_Answer = TypeVar("_Answer")


class Status(Result, frozen=True):
    version: str
    encoder: str
    encoder_device: str
    methods: list[Method] = list(get_args(Method))
    llm: LlmStatus
    # Since the process started.
    tokens_written: int
    seconds_writing: float
    # The settings that shape an explanation, by which a client tells whether this server does what it was asked.
    fingerprint: dict[str, str]


class CheckBody(Request, frozen=True):
    explain: bool = False

    @property
    def uses_llm(self) -> bool:
        return self.needs_llm(self.explain)


class BatchBody(Asked, frozen=True):
    # Each is a request. One that is not gets an error of its own.
    rows: list[Any] = Field(max_length=MOST_ROWS)
    explain: bool = False

    @cached_property
    def requests(self) -> list[Request | Failure]:
        return [parse_row(Request, row) for row in self.rows]

    @property
    def uses_llm(self) -> bool:
        return any(isinstance(row, Request) and row.needs_llm(self.explain) for row in self.requests)


class Batch(Result, frozen=True):
    results: list[Check | Failure]


class StanceBatchBody(Asked, frozen=True):
    rows: list[Any] = Field(max_length=MOST_ROWS)


class StanceBatch(Result, frozen=True):
    results: list[Stance | Failure]


class CalibrateBody(Asked, frozen=True):
    rows: list[LabelledRequest] = Field(max_length=10 * MOST_ROWS)


class Health(Result, frozen=True):
    status: Literal["ok"] = "ok"
    name: Literal["plumbline"] = "plumbline"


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


@dataclass(frozen=True, eq=False)
class Operation(Generic[_Asked, _Answer]):
    summary: str
    path: str
    asked: type[_Asked]
    answer: Any
    method: str = "POST"
    # It may, even if its body does not say so.
    uses_llm: bool = False


class Call(Operation[_Asked, _Answer]):
    """Answered with one record."""


class Stream(Operation[_Asked, _Answer]):
    """Answered with a record a line, each with a `type`. Closing the connection cancels the work."""


Calibrating = Annotated[Waiting | Progress | Calibrated, Field(discriminator="type")]

STATUS = Call[Asked, Status]("The models and their devices", "/status", Asked, Status, "GET")
CHECK = Call[CheckBody, Check]("Judge a text", "/check", CheckBody, Check)
CHECK_BATCH = Call[BatchBody, Batch]("Judge many texts", "/check/batch", BatchBody, Batch)
EXPLAIN = Stream[Request, Event]("Judge a text, and explain why", "/explain", Request, Event, uses_llm=True)
REWRITE = Stream[Request, Event]("Say a sentence neutrally", "/rewrite", Request, Event, uses_llm=True)
CALIBRATE = Stream[CalibrateBody, Calibrating](
    "Refit the combined verdict", "/calibrate", CalibrateBody, Calibrating, uses_llm=True
)
STANCE = Call[StanceRequest, Stances]("Sort sentences for and against", "/stance", StanceRequest, Stances)
STANCE_BATCH = Call[StanceBatchBody, StanceBatch]("The same for rows", "/stance/batch", StanceBatchBody, StanceBatch)
SUBJECTS = Call[Article, Subjects]("An article's main subjects", "/subjects", Article, Subjects)
HEADLINES = Call[HeadlineRequest, Headlines](
    "Write other headlines", "/headlines", HeadlineRequest, Headlines, uses_llm=True
)
LIBRARY_ADD = Call[Additions, Added]("Add articles to the library", "/library/add", Additions, Added)
LIBRARY_LIST = Call[Search, Entries]("List or search the library", "/library/list", Search, Entries)
LIBRARY_GET = Call[Ids, Articles]("Articles with their texts", "/library/get", Ids, Articles)
LIBRARY_REMOVE = Call[Ids, Articles]("Remove articles", "/library/remove", Ids, Articles)
LIBRARY_INDEX = Stream[Asked, Progress]("Index the new articles now", "/library/index", Asked, Progress)
RELATED = Stream[Page, Relating]("Other outlets' articles on a story", "/library/related", Page, Relating)
CLASHES = Call[Comparison, Clashes]("Where an article opposes a text", "/library/clashes", Comparison, Clashes)
CONTROVERSIES = Stream[Inquiry, Inquiring]("Where outlets disagree", "/controversies", Inquiry, Inquiring)

OPERATIONS: list[Call[Any, Any] | Stream[Any, Any]] = [
    v for v in list(globals().values()) if isinstance(v, Call | Stream)
]


def schema() -> dict[str, Any]:
    """The JSON Schema from which the extension's types are generated."""
    sent: list[type[BaseModel]] = [Request, Correction, StanceRequest, HeadlineRequest, Page, Comparison]
    received: list[type[BaseModel]] = [Judged, Waiting, Explained, Reworded, Failed, Status, Pairing, Proof]
    received += [Stances, Subjects, Headlines, Added, Related, Clashes, Progress]
    _, definitions = models_json_schema([*((m, "validation") for m in sent), *((m, "serialization") for m in received)])
    return {"type": "object", **definitions}


if __name__ == "__main__":
    print(json.dumps(schema()))
