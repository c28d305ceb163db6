"""Who is quoted or cited in a text, from the attributions of news style."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from plumbline.text.sentences import Sentence
from plumbline.text.typography import plain

_SAYS = (
    r"(?:sa(?:id|ys?)|told|tells?|wr[io]tes?|(?:add|ask|claim|warn|insist|explain|report|tweet|suggest|assert"
    r"|respond|contend|counter)(?:ed|s)|(?:argu|not|announc|declar|acknowledg|estimat|conclud)e[ds]|argue|stated|replied)"
)
_PART = r"(?:[A-Z]\.(?:[A-Z]\.)*|(?:Mr|Mrs|Ms|Dr|Sen|Rep|Gov|Gen|Prof)\.|[A-ZÀ-Þ][\w'-]*\w)"
_NAME = rf"{_PART}(?: (?:of (?:the )?|de |van |al-)?{_PART}){{0,6}}"
_ROLE = (
    r"(?:(?:[a-z]+'s|[a-z]+) )?(?:officials?|spokes\w+|police"
    r"|experts?|critics?|supporters?|opponents?|analysts?|researchers?"
    r"|prosecutors?|lawyers?|attorneys?|authorities|residents?|witness(?:es)?|advocates?|economists?|scientists?"
    r"|sources?|aides?|company|office|agency|ministry|department|study|mayor|governor|president|senator|judge|union)"
)
_TITLE = r"(?:[a-z]+ )?(?:[a-z]+(?:ist|[eo]r|ant|ent|man)|chief|chair|aide|expert|official)"
_ASIDE = r"(?:, [^\"]{1,90}?,| \([^)]{1,30}\))?"
_HELPER = r"(?: (?:has|have|had|also|later|then|previously))?"
_ATTRIBUTIONS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![\w'])(?P<who>{_NAME}|(?i:{_ROLE})){_HELPER} {_SAYS}\b",
        rf"(?<![\w'])(?P<who>{_NAME}){_ASIDE}{_HELPER} {_SAYS}\b",
        rf"[,?!]['\"]? (?:sa(?:id|ys)|wr[io]tes?|added|argued|explained) (?:[a-z]+ ){{0,3}}"
        rf"(?:{_NAME} {_TITLE} )?(?P<who>{_NAME})",
        rf"[Aa]ccording to (?:[a-z]+ ){{0,3}}?(?P<who>{_NAME}|{_ROLE})\b",
    )
]
_OPENER = re.compile(
    r"^(?:(?:the|an?|but|and|as|when|while|after|if|in|on|still|yet|so|then|some|many|one|other|that|this|these"
    r"|although|though|because|since|however|meanwhile|now|here|there|where|why|how|even|also|later|earlier|most"
    r"|he|she|it|they|we|you|who|what|both|others|(?:mon|tues|wednes|thurs|fri|satur|sun)day|or|its|his|her|their"
    r"|january|february|march|april|june|july|august|september|october|november|december)(?: |$))+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Speaker:
    name: str
    # Indexes of the sentences that attribute something to them.
    sentences: tuple[int, ...]


def find_speakers(sentences: Sequence[Sentence]) -> list[Speaker]:
    """In order of appearance. Mentions that end in the same word are one speaker, under the first of them."""
    found: dict[str, tuple[str, list[int]]] = {}
    titles: dict[str, str] = {}
    for index, sentence in enumerate(sentences):
        for name in _attributed(sentence.own_words):
            # "Mr. Lee of the Fund" is Lee, and "the president" is President Lee.
            key = name.partition(" of ")[0].split()[-1].lower()
            key = key if key in found else titles.get(name.lower(), key)
            found.setdefault(key, (name, []))[1].append(index)
            titles.setdefault(name.split()[0].lower(), key)
    return [Speaker(name, tuple(dict.fromkeys(indexes))) for name, indexes in found.values()]


def _attributed(words: str) -> Iterator[str]:
    text = plain(words).text
    verbs = set()
    for pattern in _ATTRIBUTIONS:
        for match in pattern.finditer(text):
            if match.end() not in verbs and (name := _OPENER.sub("", match["who"])) and "'" not in name[-3:]:
                verbs.add(match.end())
                yield name
