"""From a keyword to its topics and controversies (Fujiwara and Yoshioka)."""

import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import numpy as np

from plumbline.errors import PlumblineError
from plumbline.library import polarity
from plumbline.library.aggregators import is_aggregator, read_aggregators
from plumbline.library.balance import balance, is_controversy, merge_subtopics, outlet_sides, ratio
from plumbline.library.copies import CAREFUL, PAPERS, group_copies, representatives
from plumbline.library.reading import ReadArticle, read_articles
from plumbline.library.records import Controversies, Controversy, Inquiry, OutletStance, Saved, Topic, Voice
from plumbline.library.store import Store
from plumbline.library.topics import LOWER_SIZE, Indexes, Keywords, by_closeness, find_topics, places
from plumbline.models.suite import Models
from plumbline.records import Progress
from plumbline.text.labelled import fingerprint

_PAPERS_PARTS = 5
# Sentences with a side that a merged subtopic should have, where a topic is too small for the paper's five parts.
_SIDED_IN_A_PART = 40
_FEWEST_LOWER, _SMALLEST_LOWER = 30, 8
_FEWEST_OUTLETS = 2  # on each side
_MOST_VOICES, _REPRESENTATIVES = 30, 3


def find_controversies(
    models: Models, store: Store, inquiry: Inquiry
) -> Generator[Progress | Controversies, None, None]:
    yield Progress(step="Finding copies")
    if not (found := store.with_phrase(inquiry.keyword)):
        raise PlumblineError(
            f'No article in the library has "{inquiry.keyword}". Add some with `plumbline library add`.'
        )
    originals, providers = original_articles(store, inquiry.variant == "paper")
    articles = list(store.articles(sorted(found.intersection(originals))))
    read = yield from read_articles(models, store, articles, opinions=inquiry.variant == "opinion")
    yield Progress(step="Finding topics")
    debate = _Debate(inquiry, articles, read)
    topics, controversies = debate.organise() if debate.texts else ([], [])
    yield Controversies(
        **inquiry.model_dump(),
        found=len(found),
        articles=len(articles),
        outlets=len({article.outlet for article in articles}),
        sentences=len(debate.texts),
        providers=providers[:10],
        topics=topics,
        controversies=controversies,
    )


def original_articles(store: Store, as_in_paper: bool = False) -> tuple[list[int], list[str]]:
    """The ids of the articles that are neither an aggregator's nor a copy, and the providers of copies."""
    aggregators = read_aggregators(store.path.parent)
    rows = [row for row in store.prints() if not is_aggregator(row["outlet"], row["url"], aggregators)]
    titles, prints, outlets = ([row[column] for row in rows] for column in ("title", "prints", "outlet"))
    groups = group_copies(titles, prints, PAPERS if as_in_paper else CAREFUL)
    chosen, providers = representatives(groups.tolist(), outlets)
    return [rows[place]["id"] for place in chosen], providers


class _Debate:
    """The sentences of all the articles, in one row."""

    def __init__(self, inquiry: Inquiry, articles: Sequence[Saved], read: Sequence[ReadArticle]) -> None:
        self._paper, self._threshold = inquiry.variant == "paper", inquiry.threshold
        self._sources = [
            (article, reading, sentence)
            for article, reading in zip(articles, read, strict=True)
            for sentence in range(len(reading.sentences))
            if self._paper or polarity.voices_an_opinion(reading, sentence)
        ]
        if not self._paper:
            self._drop_notices()
        self.texts = [reading.sentences[sentence] for _, reading, sentence in self._sources]
        self._vectors = np.array([reading.vectors[sentence] for _, reading, sentence in self._sources])
        self._outlets = np.array([article.outlet for article, *_ in self._sources], object)
        self._polarities = np.zeros(len(self.texts), int)

    def organise(self) -> tuple[list[Topic], list[Controversy]]:
        found = find_topics(self._vectors, max(_SMALLEST_LOWER, min(LOWER_SIZE, len(self.texts) // _FEWEST_LOWER)))
        keywords, topics, controversies = Keywords(self.texts), [], list[Controversy]()
        subtopics = [[found.lower[lower] for lower in upper] for upper in found.upper]
        centres = np.array([self._vectors[np.concatenate(parts)].mean(axis=0, dtype="f4") for parts in subtopics])
        for number, (parts, (x, y)) in enumerate(zip(subtopics, places(centres).round(3).tolist(), strict=True)):
            members = np.concatenate(parts)
            shared: dict[str, Any] = {
                "keywords": (words := keywords.of(members)),
                "subject": self._take_sides(members, words),
            }
            lower_words = [keywords.of(part, 4) for part in parts]
            topics.append(Topic(**shared, **self._representatives(members), subtopics=lower_words, x=x, y=y))
            for group, sides in self._controversies(parts):
                controversies.append(Controversy(**shared | {"keywords": keywords.of(group)}, **sides, topic=number))
        return topics, sorted(controversies, key=_prominence, reverse=True)

    def _drop_notices(self) -> None:
        """A sentence that three articles have is an appeal for donations or the like."""
        prints = [fingerprint(reading.sentences[sentence]) for _, reading, sentence in self._sources]
        counts = Counter(prints)
        self._sources = [source for source, mark in zip(self._sources, prints, strict=True) if counts[mark] < 3]

    def _take_sides(self, members: Indexes, keywords: Sequence[str]) -> str | None:
        """Gives the sentences their polarities. Returns the subject: the name or noun that they most often judge."""
        if self._paper:
            self._polarities[members] = polarity.plain_sentiment([self.texts[member] for member in members])
            return None
        text = " ".join(self.texts[member] for member in members)
        nouns = list(filter(None, (_as_noun(word, text) for word in keywords))) or keywords[:1]
        sources = [self._sources[member] for member in members]
        sides = {noun: [polarity.towards(read, sentence, noun) for _, read, sentence in sources] for noun in nouns}
        # An earlier keyword says more of the topic.
        subject = max(nouns, key=lambda noun: np.count_nonzero(sides[noun]) / (3 + nouns.index(noun)), default=None)
        self._polarities[members] = sides[subject] if subject else 0
        return subject

    def _representatives(self, members: Indexes) -> dict[str, Any]:
        """Equations 14 and 15: of each side's outlets, the sentences on that side that are nearest to their centre."""
        sides, voices = self._sides(members), {}
        for name, side in (("for", 1), ("against", -1)):
            own = np.array([m for m in members if self._polarities[m] == side == sides.get(self._outlets[m])], int)
            by_outlet: dict[str, Voice] = {}
            for voice in self._voices(by_closeness(self._vectors, own)):
                by_outlet.setdefault(voice.outlet, voice)
            voices[name] = list(by_outlet.values())[:_REPRESENTATIVES]
        return {"size": len(members), **voices}

    def _controversies(self, subtopics: Sequence[Indexes]) -> Iterator[tuple[Indexes, dict[str, Any]]]:
        sided = int(np.count_nonzero(self._polarities[np.concatenate(subtopics)]))
        parts = _PAPERS_PARTS if self._paper else max(1, min(_PAPERS_PARTS, sided // _SIDED_IN_A_PART))
        for merged in merge_subtopics([self._polarities[members].tolist() for members in subtopics], parts):
            group = np.concatenate([subtopics[part] for part in merged])
            outlets, polarities = self._outlets[group].tolist(), self._polarities[group].tolist()
            r, sides = ratio(outlets, polarities), Counter(self._sides(group).values())
            if is_controversy(r, self._threshold) and (self._paper or min(sides[1], sides[-1]) >= _FEWEST_OUTLETS):
                ranked, counts = by_closeness(self._vectors, group), Counter(zip(outlets, polarities, strict=True))
                stances = [
                    OutletStance(outlet=outlet, sentences_for=counts[outlet, 1], sentences_against=counts[outlet, -1])
                    for outlet in sorted({outlet for outlet, side in counts if side})
                ]
                yield (
                    group,
                    {"size": len(group), "balance": round(balance(r) or 0, 4), "outlets": stances}
                    | {
                        n: self._voices(ranked[self._polarities[ranked] == s]) for n, s in (("for", 1), ("against", -1))
                    },
                )

    def _sides(self, members: Indexes) -> dict[str, int]:
        return outlet_sides(self._outlets[members].tolist(), self._polarities[members].tolist())

    def _voices(self, members: Indexes) -> list[Voice]:
        voices: dict[int, Voice] = {}
        for member in members[: 4 * _MOST_VOICES]:
            text, article = " ".join(self.texts[member].split()), self._sources[member][0]
            voices.setdefault(
                fingerprint(text), Voice(text=text, outlet=article.outlet, url=article.url, title=article.title)
            )
        return list(voices.values())[:_MOST_VOICES]


def _as_noun(word: str, text: str) -> str | None:
    """Its usual spelling, if it is a name, or often ends a phrase: an adjective or a verb seldom does."""
    uses = re.findall(
        rf"(?<=\w )({re.escape(word)})(?![\w-])(\s?[,.;’']| (?:is|are|was|has|have|and|that|would)\b)?", text, re.I
    )
    if not uses:
        return None
    ((spelling, _),) = Counter(spelling for spelling, _ in uses).most_common(1)
    return spelling if sum(bool(ending) for _, ending in uses) >= 0.2 * len(uses) else None


def _prominence(controversy: Controversy) -> tuple[int, float]:
    """The sentences on its smaller side."""
    stances = controversy.outlets
    return min(sum(s.sentences_for for s in stances), sum(s.sentences_against for s in stances)), controversy.balance
