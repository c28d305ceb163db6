"""The words of English news that say what a text is about."""

import re
from collections.abc import Iterator
from functools import lru_cache

from plumbline.text.typography import plain

_WORD = re.compile(r"[^\W\d_][\w-]*\w")
COMMON = frozenset(
    """
    about above according across actually added after again against ago ahead ain all almost along already also
    although always am among an and another any anyone anything are aren around as asked at away back be became because
    become been before behind being best better between big both but by call called calling calls came can cannot com
    come comes coming could couldn day days despite did didn do does doesn doing don done down during each earlier early
    either else end enough even ever every everyone everything far few first five for former four from get gets getting
    give given go goes going good got great had hadn has hasn have haven having he her here hers herself him himself his
    how however if in including instead into is isn it its itself just keep kind know known last later least less let
    like likely little ll long look lot made make makes making many matter may maybe me mean means might month months
    more most mr mrs ms much must my need needs never new next no nor not nothing now of off often on once one only or
    other others our out over own part past people per percent perhaps put quite rather re really recent recently rep
    said same say saying says second see seem seems seen sen set several she should shouldn simply since so some someone
    something still such sure take taken takes taking tell than that the their them themselves then there these they
    thing things think third this those though three through time times to today together told too took toward try
    trying two under until up upon us use used using ve very via want wanted wants was wasn way ways we week weeks well
    went were weren what when where whether which while who whole whom whose why will with within without won would
    wouldn www year years yes yesterday yet you your monday tuesday wednesday thursday friday saturday sunday
    """.split()  # noqa: SIM905
)
_NAME = re.compile(r"(?<![\w'-])[A-ZÀ-Þ][\w-]*\w(?: [A-ZÀ-Þ][\w-]*\w)*")
# What follows a determiner or a preposition, and ends a phrase, is nearly always a noun.
_NOUN = re.compile(
    r"\b(?i:the|an?|his|her|their|its|this|of|on|for|about|against|with|and) (?=([a-z][a-z-]+)(?: ([a-z][a-z-]+))?)"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ants?|ings?|e[ds]|(?<!s)s|e|y|ies|ied)$")


def content_words(text: str) -> list[str]:
    """In lower case."""
    return [word for word in _WORD.findall(plain(text).text.lower()) if word not in COMMON]


@lru_cache(100_000)
def stem(word: str) -> str:
    """The same for "immigrants" and "immigration", or "taxes" and "tax"."""
    return _ENDING.sub("", word.lower())


def stems(text: str) -> set[str]:
    return {stem(part) for word in content_words(text) for part in word.split("-") if part}


def named_things(text: str) -> Iterator[str]:
    """Its names, then its likely nouns."""
    text = plain(text).text
    for name in _NAME.finditer(text):
        words = [word for word in name[0].split() if word.lower() not in COMMON]
        # A single first word has its capital anyway.
        if 0 < len(words) <= 3 and (name.start() > 1 or len(words) > 1):
            yield " ".join(words)
    for noun in _NOUN.finditer(text):
        first, second = noun.groups()
        if first not in COMMON and not first.endswith(("ly", "ed")):
            phrase_goes_on = second and second not in COMMON and not second.endswith("ed")
            yield f"{first} {second}" if phrase_goes_on else first
