"""The explanation: five aspects and an overall sentence. Each is its own line, so none can be missing."""

import re
from collections.abc import Sequence

from plumbline.bias.alignment import Aligned
from plumbline.bias.leads import Lead, leads
from plumbline.bias.results import Aspect, Check, Explanation
from plumbline.models.llm.prompt import Branch
from plumbline.records import Excerpt
from plumbline.text import grounding
from plumbline.text.spans import Span
from plumbline.text.typography import plain

_LINE_TOKENS = 40
# The LLM sees one sentence or a few, so it cannot know what a text lacks.
_CLAIMS_A_LACK = re.compile(
    r"\b(?:no|not|n't|without|lacks?|lacking|fails? to|ignor\w+|omit\w+)\b[^.,]{0,40}"
    r"\b(?:sources?|cit(?:e|es|ing|ations?)|evidence|(?:other|both|opposing) (?:sides?|views?)|counter-?arguments?"
    r"|perspectives?|viewpoints?|balance[d]?)\b|\bone-sided\b|\bonly one side\b",
    re.IGNORECASE,
)
_SAYS_NEUTRAL = re.compile(r"\b(?:neutral\w*|unbiased|objective\w*|impartial\w*|matter of record)\b", re.IGNORECASE)
_SAYS_BIASED = re.compile(r"\b(?:is|are|seems?) (?:\w+ )?(?:biased|slanted|loaded)\b", re.IGNORECASE)


class Explainer:
    """The lines that the LLM is asked for, and the explanation that its answer makes."""

    def __init__(self, aligned: Aligned, check: Check) -> None:
        passage = aligned.passage
        self._passage, self._check, self._read, self._speakers = passage, check, aligned.read, aligned.speakers
        places = {sentence.span.start for sentence in aligned.read}
        self._leads = leads(check, [s for s in check.sentences if s.start in places], aligned.speakers)
        self._asked = [lead for lead in self._leads if lead.opening]
        self.branches = tuple(
            Branch(opening=f"{lead.name.title()}: {lead.opening}", most_tokens=_LINE_TOKENS, avoid=lead.avoid)
            for lead in self._asked
        )
        judged = passage.sentences if passage.unit == "sentence" else aligned.read
        self._source = grounding.Source(judged, [aligned.question, *(lead.plain for lead in self._leads)])

    def explanation(self, lines: Sequence[str], model: str, done: bool) -> Explanation:
        written = {lead.name: line for lead, line in zip(self._asked, lines, strict=True)}
        *aspects, (overall, _, _) = (self._line(lead, written.get(lead.name), done) for lead in self._leads)
        return Explanation(
            aspects=[self._aspect(lead, *line) for lead, line in zip(self._leads, aspects, strict=False)],
            overall=overall,
            read=[Excerpt(start=s.span.start, end=s.span.end, text=s.text) for s in self._read],
            speakers=[speaker.name for speaker in self._speakers],
            model=model,
        )

    def _line(self, lead: Lead, written: str | None, done: bool) -> tuple[str, list[Span], bool]:
        """Its text, where its quotations stand, and whether the LLM wrote it."""
        if written is not None:
            line = re.sub(rf"^\W*{lead.name}\W*:\W*?(?=[\w\"])", "", plain(written).text.strip(), flags=re.IGNORECASE)
            text = grounding.finished(line, lead.opening or "") if done else grounding.settled(line)
            if text is not None and self._is_fair(text) and (evidence := self._source.evidence(text)) is not None:
                return text, evidence, True
        return lead.plain, self._source.evidence(lead.plain) or [], False

    def _is_fair(self, line: str) -> bool:
        """Whether the LLM's own words agree with the verdict, and claim no lack. It may repeat the text's words."""
        contrary = _SAYS_NEUTRAL if self._check.label == "biased" else _SAYS_BIASED
        lacks = [match[0] for match in _CLAIMS_A_LACK.finditer(line) if not self._source.locate(match[0])]
        return not lacks and not contrary.search(line)

    def _aspect(self, lead: Lead, text: str, spans: list[Span], by_llm: bool) -> Aspect:
        evidence = [Excerpt.of(self._passage.text, span) for span in spans]
        quotes = [excerpt.text for excerpt in evidence]
        return Aspect.model_validate(
            {"aspect": lead.name, "text": text, "quotes": quotes, "evidence": evidence}
            | {"written_by": "llm" if by_llm else "rule"}
        )
