"""What a check returns. Offsets count code points in the text as given."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, Field

from plumbline.bias.request import Method, Unit
from plumbline.errors import LlmUnavailable, PlumblineError
from plumbline.models.llm.status import LlmStatus
from plumbline.text.spans import Span

Label = Literal["biased", "neutral"]
AspectName = Literal["tone", "sources", "balance", "framing", "examples"]


class Result(BaseModel, frozen=True, json_schema_serialization_defaults_required=True):
    pass


class Excerpt(Result, frozen=True):
    start: int
    end: int
    text: str

    @classmethod
    def of(cls, text: str, span: Span) -> Self:
        return cls(start=span.start, end=span.end, text=span.of(text))


class Word(Excerpt, frozen=True):
    # How likely it is to be loaded.
    score: float


class Verdict(Result, frozen=True):
    label: Label
    score: float
    borderline: bool


class SentenceVerdict(Verdict, Excerpt, frozen=True):
    # Mostly someone else's words.
    quoted: bool
    # How it leans, if it does: by its wording, or by the choice of facts and quotes.
    kind: Literal["wording", "informational"] | None
    words: list[Word]
    quotations: list[Excerpt]

    def quotes(self, word: Word) -> bool:
        return any(quotation.start <= word.start < quotation.end for quotation in self.quotations)


class Aspect(Result, frozen=True):
    aspect: AspectName
    text: str
    quotes: list[str]
    # Where each of `quotes` stands.
    evidence: list[Excerpt]
    # llm: its sentence passed the checks. rule: code wrote it, for want of anything to show or of such a sentence.
    written_by: Literal["llm", "rule"]


class Explanation(Result, frozen=True):
    aspects: list[Aspect]
    overall: str
    # The sentences that the LLM read: a selection with the neighbours that joined it, or what the reduction kept.
    read: list[Excerpt]
    speakers: list[str]
    model: str


class Check(Verdict, frozen=True):
    method: Method
    model: str
    unit: Unit
    sentences: list[SentenceVerdict]
    headline: SentenceVerdict | None = None
    # Indexes into `sentences` of those that weighed most towards "biased", strongest first.
    drivers: list[int] = []
    explanation: Explanation | None = None


class Change(Result, frozen=True):
    kind: Literal["kept", "removed", "added"]
    text: str


class Rewrite(Result, frozen=True):
    """`text` is null when no candidate passed the checks."""

    text: str | None
    score_before: float
    score_after: float | None = None
    changes: list[Change] = []


class Failure(Result, frozen=True):
    error: str
    code: str

    @classmethod
    def of(cls, error: PlumblineError) -> Self:
        return cls(error=str(error), code=error.code)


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


class Judged(Result, frozen=True):
    type: Literal["verdict"] = "verdict"
    check: Check


class Waiting(Result, frozen=True):
    type: Literal["waiting"] = "waiting"
    llm: LlmStatus


class Explained(Result, frozen=True):
    """The whole explanation so far. It replaces the one before."""

    type: Literal["explanation"] = "explanation"
    explanation: Explanation
    done: bool


class Reworded(Result, frozen=True):
    type: Literal["rewrite"] = "rewrite"
    rewrite: Rewrite


class Failed(Failure, frozen=True):
    type: Literal["error"] = "error"


Event = Annotated[Judged | Waiting | Explained | Reworded | Failed, Field(discriminator="type")]


def with_explanation(events: Iterable[Event]) -> Check:
    """What a stream of events comes to."""
    last = {type(event): event for event in events}
    judged, explained = last.get(Judged), last.get(Explained)
    if not (isinstance(judged, Judged) and isinstance(explained, Explained) and explained.done):
        raise LlmUnavailable("The explanation broke off. Try again.")
    return judged.check.model_copy(update={"explanation": explained.explanation})
