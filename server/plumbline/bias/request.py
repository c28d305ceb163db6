"""What can be asked, and the limits on it."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from plumbline.errors import PlumblineError, explain_invalid
from plumbline.text.dates import LooseDate

# A 50,000-word transcript has about 300,000 characters and 4,000 sentences.
MOST_CHARACTERS = 1_000_000
MOST_SENTENCES = 20_000
MOST_IN_A_SENTENCE = 10_000  # characters


def _keyword(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Unit = Annotated[Literal["sentence", "article"], BeforeValidator(_keyword)]
Method = Literal["text"]


class Selection(BaseModel, frozen=True):
    start: int = Field(ge=0)
    end: int = Field(ge=0)


class Request(BaseModel, frozen=True, coerce_numbers_to_str=True):
    text: str
    title: str | None = None
    # A sentence's context.
    before: str | None = None
    after: str | None = None
    # Only the sentences that this touches are judged; the rest of `text` is their context.
    selection: Selection | None = None
    unit: Unit | None = None
    # When the text was written, for models that read a person as their office.
    date: LooseDate | None = None
    method: Method = "text"

    @classmethod
    def parse(cls, fields: object) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise PlumblineError(explain_invalid(error)) from error
