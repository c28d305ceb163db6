"""Whom a topic's sentences are about.

The sentiment head learnt from sentences on people. It reads people, parties and organisations well, and issues such
as "gun control" badly, so only the former are taken as subjects. The paper finds the same of its own results.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from plumbline.text.words import named_things

_MOST_SUBJECTS = 3
# Of a topic's sentences, the share that must name a subject.
_LEAST_SHARE = 0.05
# A longer name stands for a shorter one that is mostly part of it: "White House" for "House".
_MOSTLY = 0.6
_NO_ACTOR = re.compile(
    r"(?:vice )?president|senators?|gov(?:ernor)?|secretary|speaker|leader|americans?|america|(?:united )?states?|usa?"
    r"|washington|new york|york|texas|california|arizona|florida|chicago|democratic|republican|conservative|hispanic"
    r"|latino|mexican|national|united|act|party|white|tv|amendment|twitter|facebook"
)
_PEOPLE = re.compile(
    r"(?:\w+ )?(?:\w+(?:grants|ists|icians|ees|makers|owners|payers)|liberals|conservatives|progressives|aliens|voters"
    r"|insurers|doctors|teachers|students|workers|police|media|government|administration|mayor|governor|union|council)"
)


def actors_in(sentence: str) -> Iterator[str]:
    for thing in named_things(sentence):
        if thing[0].isupper() and not _NO_ACTOR.fullmatch(thing.lower()):
            yield thing
        elif _PEOPLE.fullmatch(thing):
            yield thing.split()[-1]


def main_actors(sentences: Sequence[str]) -> list[str]:
    """The most named first."""
    named = Counter(actor for sentence in sentences for actor in set(actors_in(sentence)))
    spread = {actor: _holding(actor, sentences) for actor, _ in named.most_common(20)}
    chosen: list[str] = []
    for actor in sorted(spread, key=lambda actor: -spread[actor]):
        fuller = (name for name in spread if name.endswith(f" {actor}") and spread[name] >= _MOSTLY * spread[actor])
        actor = next(fuller, actor)
        if spread[actor] >= _LEAST_SHARE * len(sentences) and set(actor.split()).isdisjoint(" ".join(chosen).split()):
            chosen.append(actor)
    return chosen[:_MOST_SUBJECTS]


def mention(actor: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(actor)}(?![\w-])")


def _holding(actor: str, sentences: Iterable[str]) -> int:
    return sum(map(bool, map(mention(actor).search, sentences)))
