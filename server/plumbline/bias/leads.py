"""How each line of a descriptor begins. Code finds the evidence and words the opening; the LLM says what it does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from plumbline.bias.prompting import as_data
from plumbline.bias.results import Check, SentenceVerdict
from plumbline.text.speakers import Speaker
from plumbline.text.typography import plain

_FIGURE = re.compile(
    r"(?P<comparison>(?<!would )(?<!'d )(?<!not )(?<!n't )\b(?:like an?|as if|as though|akin to|reminiscent of"
    r"|tantamount to|the equivalent of|likened \w+ to)|(?<=\bis )like|(?<=\bwas )like"
    r")(?: [\w'-]+){1,7}|(?P<example>\b(?:such as|for example,?|for instance,?))(?: [\w'-]+){1,7}",
    re.IGNORECASE,
)
_LOOSE_END = re.compile(r"(?: (?:a|an|the|of|to|and|or|in|on|at|for|that|who|with|by|is|are|was))+$")
_MOST_WORDS = 3


@dataclass(frozen=True)
class Lead:
    # An aspect's name, or "overall".
    name: str
    # What stands if the LLM is not asked, or if its line fails a check.
    plain: str
    opening: str | None = None


def leads(check: Check, read: Sequence[SentenceVerdict], speakers: Sequence[Speaker]) -> list[Lead]:
    """`read` are the judged sentences that the LLM is shown, and `speakers` those of the whole text."""
    strongest = sorted(read, key=lambda sentence: (sentence.kind != "wording", -sentence.score))
    voices = _article_voices(speakers) if check.unit == "article" else _sentence_voices(speakers)
    framing = Lead("framing", "No particular framing could be named.", "It presents")
    return [_tone(check, strongest), *voices, framing, _examples(strongest), _overall(check)]


def _tone(check: Check, sentences: Sequence[SentenceVerdict]) -> Lead:
    if own := [phrase for s in sentences if s.kind == "wording" for phrase in _phrases(s, quoted=False)]:
        words = _listed(list(dict.fromkeys(own))[: _MOST_WORDS - (check.unit == "sentence")])
        return Lead("tone", f"The wording {words} is loaded.", f"The wording {words}")
    if reported := [phrase for sentence in sentences for phrase in _phrases(sentence, quoted=True)]:
        return Lead("tone", f"The strong wording, {_listed(reported[:2])}, is quoted and is not the writer's own.")
    if mild := [phrase for sentence in sentences for phrase in _phrases(sentence, quoted=False)]:
        return Lead("tone", f"The wording is mostly plain; the strongest is {_listed(mild[:2])}.")
    if any(sentence.kind == "wording" for sentence in sentences):
        return Lead("tone", "No single word stands out as loaded.", "The wording")
    return Lead("tone", "Nothing to show: no loaded wording was found.")


def _phrases(sentence: SentenceVerdict, quoted: bool) -> list[str]:
    """Loaded words, joined where they stand side by side."""
    runs: list[list[int]] = []
    for word in sentence.words:
        if any(q.start <= word.start < q.end for q in sentence.quotations) == quoted:
            if runs and runs[-1][1] + 1 == word.start:
                runs[-1][1] = word.end
            else:
                runs.append([word.start, word.end])
    return [plain(sentence.text[start - sentence.start : end - sentence.start]).text[:80] for start, end in runs]


def _listed(phrases: Sequence[str]) -> str:
    *others, last = (f'"{phrase}"' for phrase in phrases)
    return f"{', '.join(others)} and {last}" if others else last


def _sentence_voices(speakers: Sequence[Speaker]) -> list[Lead]:
    balance = Lead("balance", "Nothing to show: balance is a matter for the whole article.")
    if not speakers:
        return [Lead("sources", "Nothing to show: a single sentence does not have to name its source."), balance]
    who = _called(speakers[0])
    return [Lead("sources", f"It rests on {who}.", f"It rests on {who}, cited for"), balance]


def _article_voices(speakers: Sequence[Speaker]) -> list[Lead]:
    if not speakers:
        return [
            Lead("sources", "Nothing to show: no quoted or cited speaker was found."),
            Lead("balance", "Nothing to show: with no speaker found, there are no voices to weigh."),
        ]
    first, *others = map(_called, sorted(speakers, key=lambda s: (-len(s.sentences), s.name.islower())))
    if not others:
        return [
            Lead("sources", f"One speaker was found, {first}.", f"It cites one speaker, {first}, who says"),
            Lead("balance", f"No speaker was found besides {first}."),
        ]
    count = f"It cites {len(speakers)} speakers, first {first}"
    room = f"Besides {first}, it gives room to {others[0]}"
    return [Lead("sources", f"{count}.", f"{count}, who says"), Lead("balance", f"{room}.", f"{room}, who says")]


def _called(speaker: Speaker) -> str:
    name = as_data(speaker.name)
    return f"the {name}" if name[1:].islower() and name.lower().split()[-1] in name.split() else name


def _examples(sentences: Sequence[SentenceVerdict]) -> Lead:
    for sentence in sentences:
        if match := _FIGURE.search(plain(sentence.text).text):
            figure = f'The {"comparison" if match["comparison"] else "example"} "{_LOOSE_END.sub("", match[0])}"'
            return Lead("examples", f"{figure} illustrates its point.", figure)
    return Lead("examples", "Nothing to show: no comparison or example stands out.")


def _overall(check: Check) -> Lead:
    """The verdict is written by code, so that neither the LLM nor the page can contradict it."""
    if check.label == "neutral":
        claim = f"The {check.unit} reads as neutral"
        return Lead("overall", f"{claim}.", f"{claim} because it reports")
    if check.unit == "sentence" and check.sentences[0].kind == "informational":
        claim = "The sentence leans by what it chooses to report"
        return Lead("overall", f"{claim}.", f"{claim}, namely that")
    return Lead("overall", f"The {check.unit} leans by its wording.", f"The {check.unit} leans because it")
