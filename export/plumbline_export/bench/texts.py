"""What is timed."""

import random
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from plumbline.errors import PlumblineError
from plumbline.text.sentences import split_sentences
from plumbline_export.datasets import Corpus
from plumbline_export.sample import sample_for

_PAGE_WORDS = 1000
_PAGES = 24


@dataclass(frozen=True)
class Texts:
    pages: list[str]
    # Sentences to explain, and many more for the batch.
    sentences: list[str]
    batch: list[str]
    # Tables of real articles. Without any, the library is timed on generated corpora alone.
    library: list[Path]


def load_texts(data: Path | None, rows: int) -> Texts:
    """Test rows, on which nothing was tuned. A batch that needs more sentences than there are numbers its repeats."""
    chance = random.Random(1)
    if data:
        judged = [row for row in Corpus(data).judged() if row.split == "test"]
        chance.shuffle(judged)
        articles = [row.text for row in judged if row.unit == "article"]
        sentences = [row.text for row in judged if row.unit == "sentence"]
    else:
        sentences = sample_for(Path())
        articles = [" ".join(chance.sample(sentences, 100)) for _ in range(_PAGES)]
    pages = [_opening(text) for text in articles if len(text.split()) > _PAGE_WORDS][:_PAGES]
    if len(pages) < _PAGES or len(sentences) < 100:
        raise PlumblineError(f"{data} needs 100 sentences and {_PAGES} long articles among its test rows.")
    pool = [s.text for text in articles for s in split_sentences(text) if len(s.text.split()) >= 5]
    batch = [pool[n] if n < len(pool) else f"{n}: {pool[n % len(pool)]}" for n in range(rows)]
    return Texts(pages, sentences, batch, list(Corpus(data).files("allsides")) if data else [])


def _opening(text: str) -> str:
    sentences = split_sentences(text)
    counts = accumulate(len(sentence.text.split()) for sentence in sentences)
    ends = (sentence.span.end for sentence, count in zip(sentences, counts, strict=True) if count >= _PAGE_WORDS)
    return text[: next(ends, len(text))]
