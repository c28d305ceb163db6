"""How each line of an explanation begins. Code finds the evidence and words the opening; the LLM says what it does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from plumbline.bias.results import Check, SentenceVerdict, Word
from plumbline.models.llm.prompting import as_data
from plumbline.text.speakers import Speaker
from plumbline.text.typography import plain

_FIGURE = re.compile(
    r"(?P<comparison>(?<!would )(?<!'d )(?<!not )(?<!n't )\b(?:like an?|as if|as though|akin to|reminiscent of"
    r"|tantamount to|the equivalent of|likened \w+ to)|(?<=\bis )like|(?<=\bwas )like"
    r")(?: [\w'-]+){1,7}|(?P<example>\b(?:such as|for example,|for instance,))(?: [\w'-]+){1,7}",
    re.IGNORECASE,
)
_LOOSE_END = re.compile(r"(?: (?:a|an|the|of|to|and|or|in|on|at|for|that|who|with|by|is|are|was))+$")
_MOST_PHRASES = 2
_LONGEST_PHRASE = 6  # words
# Without these, a line has to say who or what it is about.
_VAGUE = ("article", "sentence", "statement", "language", "tone", "text", "wording", "situation", "issue", "topic")


@dataclass(frozen=True)
class Lead:
    # An aspect's name, or "overall".
    name: str
    # What stands if the LLM is not asked, or if its line fails a check.
    plain: str
    opening: str | None = None
    avoid: tuple[str, ...] = ()


def leads(check: Check, read: Sequence[SentenceVerdict], speakers: Sequence[Speaker]) -> list[Lead]:
    """`read` are the judged sentences that the LLM is shown, and `speakers` those of the whole text."""
    strongest = sorted(read, key=lambda sentence: (sentence.kind != "wording", -sentence.score))
    voices = _article_voices(speakers) if check.unit == "article" else _sentence_voices(speakers)
    framing = Lead("framing", "No particular framing could be named.", "It presents", _VAGUE)
    return [_tone(strongest), *voices, framing, _examples(strongest), _overall(check)]


def _tone(sentences: Sequence[SentenceVerdict]) -> Lead:
    worded = [sentence for sentence in sentences if sentence.kind == "wording"]
    if own := _phrases(worded, quoted=False):
        subject = f"The words {_listed(own)} make" if len(own) > 1 else f"The wording {_listed(own)} makes"
        return Lead("tone", f"Its loaded wording includes {_listed(own)}.", subject, _VAGUE)
    if reported := _phrases(sentences, quoted=True):
        return Lead("tone", f"The strong wording, {_listed(reported)}, is quoted and is not the writer's own.")
    if mild := _phrases(sentences, quoted=False):
        return Lead("tone", f"The wording is mostly plain; the strongest is {_listed(mild)}.")
    if worded:
        return Lead("tone", "No single word stands out as loaded.", "The wording makes", _VAGUE)
    return Lead("tone", "Nothing to show: no loaded wording was found.")


def _phrases(sentences: Sequence[SentenceVerdict], quoted: bool) -> list[str]:
    """The most loaded words, joined where they stand side by side."""
    scores: dict[str, float] = {}
    for sentence in sentences:
        runs: list[list[Word]] = []
        for word in sentence.words:
            if sentence.quotes(word) == quoted:
                if not (runs and runs[-1][-1].end + 1 == word.start):
                    runs.append([])
                runs[-1].append(word)
        for run in runs:
            words = run[:_LONGEST_PHRASE]
            phrase = plain(sentence.text[words[0].start - sentence.start : words[-1].end - sentence.start]).text
            scores[phrase] = max(word.score for word in run)
    return sorted(scores, key=lambda phrase: -scores[phrase])[:_MOST_PHRASES]


def _listed(phrases: Sequence[str]) -> str:
    *others, last = (f'"{phrase}"' for phrase in phrases)
    return f"{', '.join(others)} and {last}" if others else last


def _sentence_voices(speakers: Sequence[Speaker]) -> list[Lead]:
    balance = Lead("balance", "Nothing to show in a single sentence.")
    if not speakers:
        return [Lead("sources", "Nothing to show in a single sentence."), balance]
    who = _called(speakers[0])
    return [Lead("sources", f"It rests on {who}.", f"It rests on {who}, cited for saying that"), balance]


def _article_voices(speakers: Sequence[Speaker]) -> list[Lead]:
    if not speakers:
        return [
            Lead("sources", "Nothing to show: no quoted or cited speaker was found."),
            Lead("balance", "Nothing to show: with no speaker found, there are no voices to weigh."),
        ]
    first, *others = map(_called, sorted(speakers, key=lambda s: (s.name.islower(), -len(s.sentences))))
    if not others:
        return [
            Lead("sources", f"One speaker was found, {first}.", f"It cites one speaker, {first}, for saying that"),
            Lead("balance", f"No speaker was found besides {first}."),
        ]
    # A small model mixes up who said what, so it is asked about the speakers as a whole.
    count = f"It cites {len(speakers)} speakers, {'among them' if others[1:] else 'namely'} {first} and {others[0]}"
    heard = f"{len(speakers)} speakers are heard"
    return [Lead("sources", f"{count}.", f"{count}; they are"), Lead("balance", f"{heard}.", f"{heard}, and they")]


def _called(speaker: Speaker) -> str:
    name = as_data(speaker.name)
    return f"the {name}" if name[1:].islower() and name.lower().split()[-1] in name.split() else name


def _examples(sentences: Sequence[SentenceVerdict]) -> Lead:
    for sentence in sentences:
        if match := _FIGURE.search(plain(sentence.text).text):
            figure = f'The {"comparison" if match["comparison"] else "example"} "{_LOOSE_END.sub("", match[0])}"'
            return Lead("examples", f"{figure} illustrates its point.", f"{figure} suggests that")
    return Lead("examples", "Nothing to show: no comparison was found.")


def _overall(check: Check) -> Lead:
    """The verdict is written by code, so that neither the LLM nor the page can contradict it."""
    if check.label == "neutral":
        claim = f"The {check.unit} reads as neutral"
        return Lead("overall", f"{claim}.", f"{claim} because it reports")
    if check.unit == "sentence" and check.sentences[0].kind == "informational":
        claim = "The sentence leans by what it chooses to report"
        return Lead("overall", f"{claim}.", f"{claim}, namely that")
    reason = "it" if check.unit == "sentence" else "the writer"
    return Lead("overall", f"The {check.unit} leans by its wording.", f"The {check.unit} leans because {reason}")
