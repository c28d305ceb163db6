"""Timing the library on real articles: topics beside BERTopic, and the side panel's look-up."""

import json
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import combinations
from pathlib import Path

import numpy as np

from plumbline import Plumbline
from plumbline.library.reading import is_usable, read_articles
from plumbline.library.store import Store
from plumbline.models.suite import Models
from plumbline.records import outcome
from plumbline.settings import load_settings
from plumbline.text.sentences import split_sentences
from plumbline.text.words import content_words
from plumbline_export.bench.texts import Texts
from plumbline_export.bench.timing import Timing, rows
from plumbline_export.harness.homes import share_downloads
from plumbline_export.harness.servers import Server

KEYWORD = "gun control"
_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


def topics(texts: Texts, folder: Path) -> list[str]:
    if not (home := _stocked(texts, folder)):
        return []
    sides = {"ours": "Plumbline", "again": "Plumbline, a second run", "theirs": "BERTopic"}
    timings, keywords = {side: Timing(name) for side, name in sides.items()}, {}
    for side, timing in timings.items():
        timing.run(sys.executable, "-m", __name__, side, home)
        keywords[side] = json.loads((home / "keywords.json").read_bytes())
    sentences = _sentences(home)
    for side in ("ours", "theirs"):
        timings[side].side += f" ({len(keywords[side])} topics, NPMI {coherence(keywords[side], sentences):.3f})"
    work = f'Topics of {len(sentences):,} sentences on "{KEYWORD}"'
    return rows(work, [timings["ours"], timings["theirs"]]) + rows("The same again", [timings["again"]])


def look_up(texts: Texts, folder: Path) -> list[str]:
    if not (home := _stocked(texts, folder)):
        return []
    listed, judged = Timing("Plumbline, over HTTP"), Timing("Plumbline, over HTTP")
    server = Server(home)
    try:
        with Plumbline(home=home) as plumbline, server.client() as client:
            plumbline.library.index()
            size = plumbline.library.related(texts.sentences[0]).library_size
            for page in texts.pages:
                began = time.perf_counter()
                with client.stream("POST", "/v1/library/related", json={"text": page}) as response:
                    arrivals = [time.perf_counter() - began for _ in response.raise_for_status().iter_lines()]
                listed.seconds.append(arrivals[0])
                judged.seconds.append(arrivals[-1])
        listed.megabytes = server.megabytes
    finally:
        server.stop()
    return rows(f"Look-up among {size:,} articles", [listed]) + rows("With their verdicts, the first time", [judged])


def coherence(topics: Sequence[Sequence[str]], sentences: Sequence[str]) -> float:
    """The mean NPMI of each topic's pairs of keywords, by the sentences that hold both."""
    holders: dict[str, set[int]] = {}
    for number, sentence in enumerate(sentences):
        for word in content_words(sentence):
            holders.setdefault(word, set()).add(number)

    def npmi(one: set[int], other: set[int]) -> float:
        both = len(one & other) / len(sentences)
        return float(np.log(both * len(sentences) ** 2 / len(one) / len(other)) / -np.log(both)) if both else -1

    pairs = (combinations([holders[word] for word in topic if word in holders], 2) for topic in topics)
    return float(np.mean([npmi(*pair) for each in pairs for pair in each]))


def _stocked(texts: Texts, folder: Path) -> Path | None:
    if not texts.library:
        return None
    with Plumbline(home=share_downloads(folder / "library")) as plumbline:
        plumbline.library.add(*texts.library)
        return plumbline.settings.home


def _sentences(home: Path) -> list[str]:
    store = Store(home)
    articles = store.articles(sorted(store.with_phrase(KEYWORD)))
    return [s.text for article in articles for s in split_sentences(article.text) if is_usable(s.text)]


def _ours(home: Path) -> list[list[str]]:
    from plumbline.library.topics import Keywords, find_topics

    store = Store(home)
    with closing(Models(load_settings(home=home))) as models:
        read = outcome(read_articles(models, store, list(store.articles(sorted(store.with_phrase(KEYWORD)))), False))
    keywords = Keywords([sentence for article in read for sentence in article.sentences])
    return [keywords.of(members) for members in find_topics(np.concatenate([a.vectors for a in read])).lower]


def _theirs(home: Path) -> list[list[str]]:
    """With its defaults, and with Plumbline's list of common words, without which its keywords are mostly those."""
    from bertopic import BERTopic
    from sklearn.feature_extraction.text import CountVectorizer

    model = BERTopic(embedding_model=_EMBEDDER, vectorizer_model=CountVectorizer(analyzer=content_words))
    model.fit(_sentences(home))
    return [[word for word, _ in words] for topic, words in model.get_topics().items() if topic >= 0]


if __name__ == "__main__":
    found = (_theirs if sys.argv[1] == "theirs" else _ours)(Path(sys.argv[2]))
    Path(sys.argv[2], "keywords.json").write_text(json.dumps(found))
