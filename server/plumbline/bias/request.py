"""What can be asked, and the limits on it."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from plumbline.records import Asked, Text
from plumbline.text.labelled import BiasLabel

MOST_IN_A_SENTENCE = 10_000  # characters


def _keyword(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Unit = Annotated[Literal["sentence", "article"], BeforeValidator(_keyword)]
Method = Literal["text", "zero-shot", "vote", "descriptor", "combined"]


class Selection(BaseModel, frozen=True):
    start: int = Field(ge=0)
    end: int = Field(ge=0)


class Request(Asked, frozen=True):
    text: Text
    title: Text | None = None
    # A sentence's context.
    before: Text | None = None
    after: Text | None = None
    # Only the sentences that this touches are judged; the rest of `text` is their context.
    selection: Selection | None = None
    unit: Unit | None = None
    # When the text was written, for models that read a person as their office. Other models ignore it.
    date: Annotated[str, BeforeValidator(str)] | None = None
    # Without it: combined when an explanation is asked for, and otherwise text.
    method: Method | None = None

    def needs_llm(self, explain: bool) -> bool:
        return explain or self.method not in (None, "text")


class LabelledRequest(Request, frozen=True):
    label: BiasLabel
