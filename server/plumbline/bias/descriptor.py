"""The descriptor (the thesis, section 3.1.2): the LLM's own account of a text under the five aspects.

An explanation's lines begin with the encoder's findings. These lines do not, so a label read from them is a second
opinion. Both kinds share one prompt, and the LLM reads the text once.
"""

import re
from collections.abc import Iterable

from plumbline.bias.alignment import Aligned
from plumbline.models.llm.prompt import Branch, Prompt
from plumbline.models.llm.prompting import fixed_turns
from plumbline.records import Label

_OPENINGS = (
    "Tone: The wording is",
    "Sources: It rests on",
    "Balance: It gives",
    "Framing: It casts",
    "Examples: It uses",
)
_LABELS = ("biased", "unbiased", "bias", "neutral")
BRANCHES = tuple(Branch(opening=opening, most_tokens=14, avoid=_LABELS) for opening in _OPENINGS)

_STATED_VERDICT = re.compile(r"^\W*(?:output|overall|label|\[[\w -]*\]).*", re.IGNORECASE | re.MULTILINE)
_LABEL_WORD = re.compile(r"(?:\b(?:an?|not|no|non|any)[ -])*\b(?:(?:un|non)?bias|neutral)\w*", re.IGNORECASE)


def descriptor_prompt(aligned: Aligned, label: Label | None = None) -> Prompt:
    """With the true label, what the LLM writes is an indicator."""
    unit = aligned.passage.unit
    told = f"\nThis {unit} is {label}. Show why." if label else ""
    return Prompt(fixed=fixed_turns(unit, __package__), text=aligned.question + told, branches=BRANCHES)


def aspects_alone(lines: Iterable[str]) -> str:
    """Without anything that states a label. A classifier would otherwise learn to look for that, and for no more."""
    aspects = _STATED_VERDICT.sub("", "\n".join(lines))
    return " ".join(_LABEL_WORD.sub("", aspects).split())
