"""The sentences of many articles, organised into topics and controversies (Fujiwara and Yoshioka, section 3.3)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plumbline.library import polarity
from plumbline.library.actors import main_actors
from plumbline.library.balance import balance, is_controversy, merge_subtopics, outlet_sides, ratio
from plumbline.library.reading import ReadArticle
from plumbline.library.records import Controversy, Inquiry, OutletStance, Saved, Topic, Voice
from plumbline.library.topics import LOWER_SIZE, Indexes, Keywords, by_closeness, find_topics, places
from plumbline.text.labelled import fingerprint

_PAPERS_PARTS = 5
_FEWEST_LOWER, _SMALLEST_LOWER = 30, 8
_FEWEST_OUTLETS = 3  # on each side
_MOST_VOICES, _REPRESENTATIVES = 30, 3
_SIDES = {"for": 1, "against": -1}


class _Source(NamedTuple):
    article: Saved
    read: ReadArticle
    sentence: int

    @property
    def text(self) -> str:
        return self.read.sentences[self.sentence]


@dataclass(frozen=True)
class _Poll:
    """The polarities of one upper topic's sentences, as signed strengths by their indexes."""

    subject: str | None
    strengths: dict[int, float]

    def sides(self, members: Indexes) -> NDArray[np.int_]:
        return np.sign([self.strengths[member] for member in members]).astype(int)


class Debate:
    def __init__(self, inquiry: Inquiry, articles: Sequence[Saved], read: Sequence[ReadArticle]) -> None:
        self._paper, self._threshold = inquiry.variant == "paper", inquiry.threshold
        sources = [_Source(a, r, n) for a, r in zip(articles, read, strict=True) for n in range(len(r.sentences))]
        self.sources = sources if self._paper else _opinions(sources)
        self._vectors = np.array([source.read.vectors[source.sentence] for source in self.sources])
        self._outlets = np.array([source.article.outlet for source in self.sources], object)

    def organise(self) -> tuple[list[Topic], list[Controversy]]:
        if not self.sources:
            return [], []
        found = find_topics(self._vectors, max(_SMALLEST_LOWER, min(LOWER_SIZE, len(self.sources) // _FEWEST_LOWER)))
        keywords, topics, controversies = Keywords([source.text for source in self.sources]), [], []
        subtopics = [[found.lower[lower] for lower in upper] for upper in found.upper]
        centres = np.array([self._vectors[np.concatenate(parts)].mean(axis=0, dtype="f4") for parts in subtopics])
        for number, (parts, (x, y)) in enumerate(zip(subtopics, places(centres).round(3).tolist(), strict=True)):
            members = np.concatenate(parts)
            polls = self._polls(members)
            sides = self._representatives(members, polls[0])
            lower = [keywords.of(part, 4) for part in parts]
            topics.append(Topic(**sides, keywords=keywords.of(members), subtopics=lower, x=x, y=y))
            controversies += [
                Controversy(**self._controversy(group, poll), keywords=keywords.of(group), topic=number)
                for poll in polls
                for group in self._contested(parts, poll)
            ]
        return topics, _ranked(controversies)

    def _polls(self, members: Indexes) -> list[_Poll]:
        sources = {member: self.sources[member] for member in members.tolist()}
        texts = [source.text for source in sources.values()]
        if self._paper:
            return [_Poll(None, dict(zip(sources, polarity.plain_sentiment(texts), strict=True)))]
        return [
            _Poll(actor, {member: polarity.towards(s.read, s.sentence, actor) for member, s in sources.items()})
            for actor in main_actors(texts)
        ] or [_Poll(None, dict.fromkeys(sources, 0))]

    def _representatives(self, members: Indexes, poll: _Poll) -> dict[str, Any]:
        """Equations 14 and 15: of each side's outlets, the sentences on that side that are nearest to their centre."""
        camps, sides, voices = self._camps(members, poll), poll.sides(members), {}
        for name, side in _SIDES.items():
            own = members[(sides == side) & [camps.get(outlet) == side for outlet in self._outlets[members]]]
            nearest = by_closeness(self._vectors, own)
            firsts = np.sort(np.unique(self._outlets[nearest], return_index=True)[1])
            voices[name] = self._voices(nearest[firsts])[:_REPRESENTATIVES]
        return {"subject": poll.subject, "size": len(members), **voices}

    def _contested(self, subtopics: Sequence[Indexes], poll: _Poll) -> list[Indexes]:
        """The paper cuts a topic into five parts. By default it is cut into as few as give a controversy."""
        polarities = [poll.sides(members).tolist() for members in subtopics]
        for parts in [_PAPERS_PARTS] if self._paper else range(1, _PAPERS_PARTS + 1):
            groups = (np.concatenate([subtopics[n] for n in merged]) for merged in merge_subtopics(polarities, parts))
            if contested := [group for group in groups if self._is_contested(group, poll)]:
                return contested
        return []

    def _is_contested(self, group: Indexes, poll: _Poll) -> bool:
        camps = Counter(self._camps(group, poll).values())
        enough = self._paper or min(camps[1], camps[-1]) >= _FEWEST_OUTLETS
        return enough and is_controversy(self._ratio(group, poll), self._threshold)

    def _controversy(self, group: Indexes, poll: _Poll) -> dict[str, Any]:
        """The paper lists a side's sentences by their closeness to the topic. By default, the clearest come first."""
        ranked, camps = by_closeness(self._vectors, group), self._camps(group, poll)
        counts, voices = Counter(zip(self._outlets[group], poll.sides(group).tolist(), strict=True)), {}
        for name, side in _SIDES.items():
            own = ranked[poll.sides(ranked) == side]
            if not self._paper:
                doubts = [(camps.get(self._outlets[m]) != side) / 10 - abs(poll.strengths[m]) for m in own]
                own = own[np.argsort(doubts + np.linspace(0, 0.1, len(own)), kind="stable")]
            voices[name] = self._voices(own)
        outlets = [
            OutletStance(outlet=outlet, sentences_for=counts[outlet, 1], sentences_against=counts[outlet, -1])
            for outlet in sorted({outlet for outlet, side in counts if side})
        ]
        even = round(balance(self._ratio(group, poll)) or 0, 4)
        return {"subject": poll.subject, "size": len(group), "balance": even, "outlets": outlets, **voices}

    def _camps(self, members: Indexes, poll: _Poll) -> dict[str, int]:
        return outlet_sides(self._outlets[members].tolist(), poll.sides(members).tolist())

    def _ratio(self, members: Indexes, poll: _Poll) -> float | None:
        return ratio(self._outlets[members].tolist(), poll.sides(members).tolist())

    def _voices(self, members: Indexes) -> list[Voice]:
        voices: dict[int, Voice] = {}
        for source in (self.sources[member] for member in members[: 4 * _MOST_VOICES]):
            whose = source.article.model_dump(include={"outlet", "url", "title"})
            voices.setdefault(fingerprint(source.text), Voice(text=" ".join(source.text.split()), **whose))
        return list(voices.values())[:_MOST_VOICES]


def _opinions(sources: Sequence[_Source]) -> list[_Source]:
    """Without any sentence that stands in three places, as an appeal for donations does."""
    opinions = [(s, fingerprint(s.text)) for s in sources if polarity.voices_an_opinion(s.read, s.sentence)]
    counts = Counter(mark for _, mark in opinions)
    return [source for source, mark in opinions if counts[mark] < 3]


def _ranked(controversies: Sequence[Controversy]) -> list[Controversy]:
    """By the sentences on the smaller side. Each further controversy on one subject counts for less."""

    def smaller_side(controversy: Controversy) -> int:
        return min(
            sum(s.sentences_for for s in controversy.outlets), sum(s.sentences_against for s in controversy.outlets)
        )

    seen, weighed = Counter[str | None](), []
    for controversy in sorted(controversies, key=smaller_side, reverse=True):
        seen[controversy.subject] += 1
        weighed.append((smaller_side(controversy) / seen[controversy.subject], controversy))
    return [controversy for _, controversy in sorted(weighed, key=lambda pair: -pair[0])]
