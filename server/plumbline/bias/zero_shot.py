"""Asking the LLM for its own label, with no examples."""

from plumbline.bias.alignment import Aligned
from plumbline.errors import Unjudgeable
from plumbline.models.llm.prompt import Branch, Prompt
from plumbline.models.llm.prompting import fixed_turns

_BRANCH = Branch(opening="The wording is", most_tokens=6, choices=("biased", "neutral"))


def zero_shot_prompt(aligned: Aligned) -> Prompt:
    return Prompt(fixed=fixed_turns("label", __package__), text=aligned.question, branches=(_BRANCH,))


def zero_shot_score(line: str) -> float:
    if not (chances := _BRANCH.chances(line)):
        raise Unjudgeable("The language model called this text neither biased nor neutral. Try another method.")
    return chances["biased"]
