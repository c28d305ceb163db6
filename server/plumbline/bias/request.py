"""What can be asked, and the limits on it."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from plumbline.errors import TooLarge

# A 50,000-word transcript has about 300,000 characters and 4,000 sentences.
MOST_CHARACTERS = 1_000_000
MOST_SENTENCES = 20_000
MOST_IN_A_SENTENCE = 10_000  # characters


def _keyword(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _whole(text: str) -> str:
    """Half of a surrogate pair, as a cut emoji leaves, cannot be written out. One character takes its place."""
    return text.encode(errors="replace").decode()


Text = Annotated[str, AfterValidator(_whole)]
Unit = Annotated[Literal["sentence", "article"], BeforeValidator(_keyword)]
Method = Literal["text"]


class Selection(BaseModel, frozen=True):
    start: int = Field(ge=0)
    end: int = Field(ge=0)


class Request(BaseModel, frozen=True, coerce_numbers_to_str=True):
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
    method: Method = "text"

    @property
    def characters(self) -> int:
        return sum(len(part or "") for part in (self.text, self.title, self.before, self.after))

    def within_limits(self) -> Self:
        if self.characters > MOST_CHARACTERS:
            raise TooLarge(f"The text is over {MOST_CHARACTERS:,} characters. Check it in parts.")
        return self
