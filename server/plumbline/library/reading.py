"""What the models make of an article's sentences. It is kept in the library, so a second run need not ask them."""

import io
import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from plumbline.library.records import Saved
from plumbline.library.store import Store
from plumbline.models.encoder import Encoder
from plumbline.models.heads import SENTIMENT, Head
from plumbline.models.onnx import on_all_cores
from plumbline.models.suite import Models
from plumbline.records import Progress
from plumbline.text.language import is_english
from plumbline.text.sentences import MOST_SENTENCES, split_sentences
from plumbline.text.spans import Span

_FEWEST_TOKENS = 10
_TOKEN = re.compile(r"\w+|[^\w\s]")
# In place of the paper's part-of-speech tagger: an auxiliary, a common irregular verb, or a regular ending.
_VERB = re.compile(
    r"\b(?:is|are|was|were|am|be|been|ha(?:s|ve|d)|do(?:es)?|did|will|would|shall|should|can(?:not)?|could|may|might"
    r"|must|sa(?:id|ys?)|told|ma(?:de|kes?)|took|takes?|went|go(?:es)?|came|comes?|gave|gives?|got|gets?|won|lost|left"
    r"|led|met|held|kept|knew|knows?|saw|sees?|thought|thinks?|wrote|spoke|found|felt|fell|rose|ran|paid|sent|spent"
    r"|began|became|brought|wants?|needs?|seems?|means?|[a-z]{2,}(?:ed|ing|i[sz]es?|ates?))\b|\w['’](?:t|re|ve|ll|m|d)\b"
    r"|\b(?:he|she|it|they|we|I|you|who|which) [a-z]+",
    re.IGNORECASE,
)
_PORTION = 16  # articles

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Opinions:
    """The shipped encoder's view of some sentences."""

    # The logit that each is worded with bias.
    wording: NDArray[np.float16]
    # For all their tokens in a row: the place in its sentence, and the logits of negative, indifferent and positive.
    offsets: NDArray[np.uint16]
    sentiment: NDArray[np.float16]
    # Where each sentence's tokens start, and where the last one's end.
    starts: NDArray[np.int32]

    @classmethod
    def of(cls, sentences: Sequence[str], encoder: Encoder) -> Self:
        readings = on_all_cores(encoder.read, sentences)
        offsets = [
            reading.masked.to_source(Span(*token)) if token[1] else token
            for reading in readings
            for token in reading.offsets
        ]
        return cls(
            np.array([reading.heads[Head.WORDING] for reading in readings], np.float16),
            np.array(offsets, np.uint16).reshape(-1, 2),
            np.concatenate([np.zeros((0, 3)), *(reading.logits[:, SENTIMENT] for reading in readings)]).astype("f2"),
            np.cumsum([0, *(len(reading.offsets) for reading in readings)], dtype=np.int32),
        )

    def towards(self, sentence: int, target: Span) -> NDArray[np.float32]:
        """The three logits for a part of a sentence."""
        tokens = slice(self.starts[sentence], self.starts[sentence + 1])
        inside = (self.offsets[tokens, 0] < target.end) & (self.offsets[tokens, 1] > target.start)
        logits: NDArray[np.float32] = self.sentiment[tokens][inside].sum(axis=0, dtype="f4") / max(inside.sum(), 1)
        return logits


@dataclass(frozen=True)
class ReadArticle:
    spans: list[Span]
    sentences: list[str]
    # Whether each is mostly someone else's words.
    quoted: NDArray[np.bool]
    vectors: NDArray[np.float16]
    opinions: Opinions | None


def is_usable(sentence: str) -> bool:
    """The paper's section 3.3.1: ten tokens or more, and a verb."""
    return len(_TOKEN.findall(sentence)) >= _FEWEST_TOKENS and bool(_VERB.search(sentence))


def read_text(models: Models, text: str) -> ReadArticle:
    embedded = _embedded(models, text)
    return _article(text, embedded, vars(Opinions.of(_texts(text, embedded), models.shipped_encoder)))


def read_articles(
    models: Models, store: Store, articles: Sequence[Saved], opinions: bool
) -> Generator[Progress, None, list[ReadArticle]]:
    read = []
    for start in range(0, len(articles), _PORTION):
        yield Progress(step="Reading the articles", done=start, total=len(articles))
        read += _read(models, store, articles[start : start + _PORTION], opinions)
    return read


def _read(models: Models, store: Store, articles: Sequence[Saved], opinions: bool) -> list[ReadArticle]:
    embedded = _kept(store, "sentences 1", articles, lambda article: _embedded(models, article.text))
    judged = {}
    if opinions:
        encoder = models.shipped_encoder
        kind = f"opinions 1 {encoder.digest[:16]}"
        judged = _kept(store, kind, articles, lambda a: vars(Opinions.of(_texts(a.text, embedded[a.id]), encoder)))
    return [_article(article.text, embedded[article.id], judged.get(article.id)) for article in articles]


def _kept(store: Store, kind: str, articles: Sequence[Saved], make: Callable[[Saved], Arrays]) -> dict[int, Arrays]:
    found = store.derived(kind, [article.id for article in articles])
    if new := {article.id: _packed(make(article)) for article in articles if article.id not in found}:
        store.keep(kind, new)
    return {article: dict(np.load(io.BytesIO(data))) for article, data in (found | new).items()}


def _packed(arrays: dict[str, Any]) -> bytes:
    np.savez(packed := io.BytesIO(), **arrays)
    return packed.getvalue()


def _embedded(models: Models, text: str) -> Arrays:
    sentences = [s for s in split_sentences(text)[:MOST_SENTENCES] if is_usable(s.text)] if is_english(text) else []
    return {
        "spans": np.array([sentence.span for sentence in sentences], np.int32),
        "quoted": np.array([sentence.quoted for sentence in sentences], bool),
        "vectors": models.quick_embedder.embed([sentence.text for sentence in sentences]).astype(np.float16),
    }


def _texts(text: str, embedded: Arrays) -> list[str]:
    return [text[start:end] for start, end in embedded["spans"].tolist()]


def _article(text: str, embedded: Arrays, judged: Arrays | None) -> ReadArticle:
    spans, opinions = [Span(*span) for span in embedded["spans"].tolist()], Opinions(**judged) if judged else None
    return ReadArticle(spans, _texts(text, embedded), embedded["quoted"], embedded["vectors"], opinions)
