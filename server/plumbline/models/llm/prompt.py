"""What an LLM is asked: one text, and several lines to be written about it side by side."""

from collections.abc import Generator
from typing import NamedTuple

from pydantic import BaseModel


class Branch(BaseModel, frozen=True):
    # The line's first words, which the LLM continues.
    opening: str = ""
    most_tokens: int = 48
    # Words that it may not use, where the runtime can forbid them.
    avoid: tuple[str, ...] = ()


class Prompt(BaseModel, frozen=True):
    # The system's instructions, then the user's and the assistant's turns of the examples. Their state is kept.
    fixed: tuple[str, ...]
    text: str
    branches: tuple[Branch, ...]

    def messages(self) -> list[dict[str, str]]:
        turns = [*self.fixed[1:], self.text]
        roles = ["system", *(("user", "assistant")[index % 2] for index in range(len(turns)))]
        return [{"role": role, "content": text} for role, text in zip(roles, [self.fixed[0], *turns], strict=True)]


class Piece(NamedTuple):
    """More of one line. A line's pieces add up to all of it, opening included."""

    prompt: int
    branch: int
    text: str
    tokens: int = 1


# Each step brings the pieces that are new, or none while the prompt is read. Closing it cancels the work.
Steps = Generator[list[Piece], None, None]
