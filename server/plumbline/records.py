"""What the requests and results of all features are made of. Offsets count code points in the text as given."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel

from plumbline.errors import PlumblineError, TooLarge, parse
from plumbline.text.spans import Span

# A 50,000-word transcript has about 300,000 characters.
MOST_CHARACTERS = 1_000_000

BORDERLINE = 0.1  # a score's distance from 0.5

Label = Literal["biased", "neutral"]
_Value = TypeVar("_Value")
_Asked = TypeVar("_Asked", bound="Asked")


def _whole(text: str) -> str:
    """Half of a surrogate pair, as a cut emoji leaves, cannot be written out. One character takes its place."""
    return text.encode(errors="replace").decode()


Text = Annotated[str, AfterValidator(_whole)]


class Asked(BaseModel, frozen=True, coerce_numbers_to_str=True, defer_build=True):
    @property
    def characters(self) -> int:
        return sum(len(part) for part in self.__dict__.values() if isinstance(part, str))

    @property
    def uses_llm(self) -> bool:
        return False

    def within_limits(self) -> Self:
        if self.characters > MOST_CHARACTERS:
            raise TooLarge(f"The text is over {MOST_CHARACTERS:,} characters. Check it in parts.")
        return self


class Result(BaseModel, frozen=True, json_schema_serialization_defaults_required=True, defer_build=True):
    pass


class Excerpt(Result, frozen=True):
    start: int
    end: int
    text: str

    @classmethod
    def of(cls, text: str, span: Span) -> Self:
        return cls(start=span.start, end=span.end, text=span.of(text))


def label_of(score: float) -> Label:
    """By the score as it is shown, to four places."""
    return "biased" if round(score, 4) >= 0.5 else "neutral"


class Verdict(Result, frozen=True):
    label: Label
    score: float
    borderline: bool

    @classmethod
    def scored(cls, score: float, **fields: object) -> Self:
        score = round(score, 4)
        label = label_of(score)
        return cls.model_validate(
            fields | {"label": label, "score": score, "borderline": abs(score - 0.5) < BORDERLINE}
        )


class Failure(Result, frozen=True):
    error: str
    code: str

    @classmethod
    def of(cls, error: PlumblineError) -> Self:
        return cls(error=str(error), code=error.code)


class Failed(Failure, frozen=True):
    """The last event of a stream that went wrong."""

    type: Literal["error"] = "error"


class Progress(Result, frozen=True):
    type: Literal["progress"] = "progress"
    step: str
    done: int = 0
    # 0 where it is not known.
    total: int = 0


Reporter = Callable[[Progress], object]


def outcome(
    steps: Generator[object, None, _Value], wanted: Callable[[], bool] = lambda: True, report: Reporter | None = None
) -> _Value:
    """What a generator returns. Its work stops when that is no longer `wanted`."""
    with closing(steps):
        while wanted():
            try:
                if isinstance(step := next(steps), Progress) and report:
                    report(step)
            except StopIteration as end:
                value: _Value = end.value
                return value
    raise PlumblineError("The request was cancelled.")


def last_event(kind: type[_Value], events: Generator[object, None, None], report: Reporter | None = None) -> _Value:
    """The event with which a stream ends."""
    event = None
    with closing(events):
        for event in events:
            if report and isinstance(event, Progress):
                report(event)
    if not isinstance(event, kind):
        raise PlumblineError("The server stopped before it had finished. Try again.")
    return event


def parse_row(kind: type[_Asked], row: object) -> _Asked | Failure:
    """A row of a batch, or why it cannot be used."""
    try:
        return row if isinstance(row, Failure) else parse(kind, row).within_limits()
    except PlumblineError as error:
        return Failure.of(error)
