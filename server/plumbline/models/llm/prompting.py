"""Prompt files, and putting a page's text into a prompt."""

import re
from functools import cache
from importlib.resources import files

from plumbline.text.typography import plain

_TAG = re.compile(r"<(?=[|/\w｜])|\[(?=/?(?:INST|SYS))")


@cache
def fixed_turns(name: str, package: str) -> tuple[str, ...]:
    """`prompts/NAME.txt` holds the instructions, then each example's question and answer, parted by `---` lines."""
    text = files(package).joinpath("prompts", f"{name}.txt").read_text("utf-8")
    return tuple(turn.strip() for turn in text.split("\n---\n"))


def as_data(text: str) -> str:
    """On one line, so that it cannot pose as a field of the prompt, and with anything like a control token broken
    up, because an endpoint's tokenizer would obey it."""
    return _TAG.sub(r"\g<0> ", plain(text).text).strip()
