"""What an LLM is asked: one text, and several lines to be written about it side by side."""

import re
from collections.abc import Generator
from typing import NamedTuple

from pydantic import BaseModel


class Sampling(BaseModel, frozen=True):
    temperature: float = 1
    top_p: float = 0.9
    top_k: int = 50
    seed: int = 0


class Branch(BaseModel, frozen=True):
    # The line's first words, which the LLM continues.
    opening: str = ""
    most_tokens: int = 48
    # Words that it may not use, where the runtime can forbid them.
    avoid: tuple[str, ...] = ()
    # None takes the likeliest token.
    sampling: Sampling | None = None
    # It goes on past the end of a sentence or a line.
    paragraphs: bool = False
    # The line is one of these words, which differ in their first token. A GGUF model adds each one's probability.
    choices: tuple[str, ...] = ()

    def chances(self, line: str) -> dict[str, float]:
        """The probability of each choice. A word written without one is taken as certain; empty if there is none."""
        found = re.findall(rf"(?<![\w-])(?<!not )({'|'.join(self.choices)})\b(?:=([01]\.\d+))?", line.lower())
        given = {word: float(chance) for word, chance in found if chance} or {word: 1.0 for word, _ in found[:1]}
        return given and {word: given.get(word, 0) for word in self.choices}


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


# For each prompt, the text of each branch.
Lines = list[list[str]]
# Each step brings the pieces that are new, or none while the prompt is read. Closing it cancels the work.
Steps = Generator[list[Piece], None, None]
