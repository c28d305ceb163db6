"""Descriptors as the thesis writes them: a rewriting reduction, then one sampled answer in a fixed form."""

import re
from collections.abc import Sequence
from dataclasses import replace

from plumbline.bias.alignment import Aligned, Alignment
from plumbline.bias.descriptor import aspects_alone
from plumbline.models.llm.prompt import Branch, Prompt, Sampling
from plumbline.models.llm.prompting import as_data, fixed_turns
from plumbline.records import Label
from plumbline.text.labelled import Judged
from plumbline.text.sentences import split_sentences
from plumbline_export.describing import Describer

FEW_SHOT, REDUCE = fixed_turns("describe", __package__), fixed_turns("reduce", __package__)
# Table 4.2 and section 4.1.4. The defaults of `Sampling` are the thesis's.
MOST_TOKENS, _ATTEMPTS = 300, 5
# Characters that fit in the context beside the examples and the answer.
LONGEST = 9000
_FORM = re.compile(r"Tone.*Sources.*Balance.*Framing.*Examples.*Overall", re.DOTALL)


class ThesisDescriber(Describer):
    def align(self, rows: Sequence[Judged], how: Alignment) -> list[Aligned]:
        # The balanced reduction is a remedy, and stays Plumbline's own.
        if not how.reduced or how.balanced:
            return super().align(rows, how)
        whole = super().align(rows, replace(how, reduced=False, budget=LONGEST))
        articles = [text for text in whole if text.passage.unit == "article"]
        shorter = iter(self.write([_prompt(REDUCE, text.question, "", 0) for text in articles]))
        return [_rewritten(text, next(shorter)[0]) if text.passage.unit == "article" else text for text in whole]

    def _descriptors(self, aligned: Sequence[Aligned], labels: Sequence[Label | None]) -> list[str]:
        """After five answers out of form, the last one stands."""
        tags = [f"[{label.title()}]" if label else "" for label in labels]
        answers = dict.fromkeys(range(len(aligned)), "")
        for seed in range(_ATTEMPTS):
            rows = [row for row, answer in answers.items() if not _FORM.search(answer)]
            prompts = [
                _prompt(FEW_SHOT, f"Input: {tags[r] or '[]'} {aligned[r].question}", tags[r], seed) for r in rows
            ]
            answers |= {row: line for row, (line,) in zip(rows, self.write(prompts), strict=True)}
        return [aspects_alone([answer]) for answer in answers.values()]


def _prompt(fixed: tuple[str, ...], text: str, opening: str, seed: int) -> Prompt:
    branch = Branch(opening=opening, most_tokens=MOST_TOKENS, sampling=Sampling(seed=seed), paragraphs=True)
    return Prompt(fixed=fixed, text=text, branches=(branch,))


def _rewritten(article: Aligned, text: str) -> Aligned:
    return replace(article, read=split_sentences(text), question=f"Article: {as_data(text)}")
