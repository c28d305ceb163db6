"""Reduction: the few of an article's own sentences that the LLM describes.

The encoder has read every sentence, however long the article. The lead and a sentence for each speaker are always
kept. Of the sentences that lean most, the LLM chooses which join them, and answers with their numbers.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from plumbline.bias.passage import Passage
from plumbline.bias.results import Check
from plumbline.models.llm.prompt import Branch, Prompt
from plumbline.models.llm.prompting import as_data, fixed_turns
from plumbline.text.sentences import Sentence
from plumbline.text.speakers import Speaker

# Characters. On a CPU, reading the prompt is most of the wait.
BUDGET_ON_CPU, BUDGET_ON_GPU = 800, 4000
_FOR_SPEAKERS = 3600
_SHORTEST_LEAD = 60
# Of the shortlist's characters, about this share is kept.
_KEPT_SHARE = 0.5


@dataclass(frozen=True)
class Shortlist:
    """Indexes of sentences."""

    certain: list[int]
    # Strongest first.
    candidates: list[int]

    def prompt(self, passage: Passage) -> Prompt:
        numbered = (f"{n}. {as_data(passage.sentences[i].text)}" for n, i in enumerate(sorted(self.candidates), 1))
        branch = Branch(opening="Most slanted:", most_tokens=3 * self._wanted)
        return Prompt(fixed=fixed_turns("reduce", __package__), text="\n".join(numbered), branches=(branch,))

    def kept(self, answer: str) -> list[int]:
        """In reading order. An answer without a usable number leaves the choice to the encoder."""
        listed = dict(enumerate(sorted(self.candidates), 1))
        chosen = dict.fromkeys(listed[n] for n in map(int, re.findall(r"\d{1,3}", answer)) if n in listed)
        return sorted(self.certain + list(chosen or self.candidates)[: self._wanted])

    @property
    def _wanted(self) -> int:
        return max(2, int(len(self.candidates) * _KEPT_SHARE))


def shortlist(check: Check, speakers: Sequence[Speaker], budget: int) -> Shortlist:
    sentences = check.sentences
    lengths = [len(sentence.text) for sentence in sentences]
    if sum(lengths) <= 1.5 * budget:
        return Shortlist(list(range(len(sentences))), [])
    lead = next((index for index, length in enumerate(lengths) if length >= _SHORTEST_LEAD), 0)
    # What a speaker says in quotation marks shows their side best; the shortest such sentence costs least.
    voices = (min(s.sentences, key=lambda i: (not sentences[i].quotations, lengths[i])) for s in speakers)
    certain = list(dict.fromkeys([lead, *check.drivers[:1], *_within(voices, lengths, _FOR_SPEAKERS)]))
    others = sorted(set(range(len(sentences))) - set(certain), key=lambda i: (sentences[i].quoted, -sentences[i].score))
    candidates = _within(others[:50], lengths, budget)
    return Shortlist(certain, candidates) if len(candidates) > 2 else Shortlist(certain + candidates, [])


def opening(sentences: Sequence[Sentence], budget: int) -> list[Sentence]:
    """As much of an article's start as fits: what the LLM reads when there is no reduction."""
    ends = accumulate(len(sentence.text) for sentence in sentences)
    return list(sentences[: max(1, sum(end <= budget for end in ends))])


def _within(indexes: Iterable[int], lengths: list[int], budget: int) -> list[int]:
    taken = []
    for index in indexes:
        if lengths[index] <= budget:
            taken.append(index)
            budget -= lengths[index]
    return taken
