"""The ten ways to choose a headline that Ebara et al. compare, judged by a model that has no part in any of them."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_args

from rich.console import Console
from rich.progress import track

from plumbline.bias.analyst import Analyst
from plumbline.headlines.records import Article, HeadlineRequest, Ranker
from plumbline.headlines.subjects import main_subjects, mentions
from plumbline.headlines.writing import candidates, entailed, prompt_for, ranked, sentences_of
from plumbline.models.suite import Models
from plumbline.records import outcome
from plumbline.text.labelled import Split
from plumbline.text.sentences import Sentence
from plumbline.text.words import stems
from plumbline_export.datasets import Corpus
from plumbline_export.describing import cached_models, judgeable
from plumbline_export.markdown import table

JUDGE = "facebook/bart-large-mnli"
_ARTICLES = 30
_PREMISE = 3  # sentences

Variant = tuple[bool, str]


def compare_variants(corpus: Corpus, split: Split, out: Path = Path("runs/headlines.tsv")) -> str:
    """As in the paper, the subject is one that the article's own title leaves out. No headline counts as a miss."""
    rows = judgeable([row for row in corpus.judged("allsides") if row.split == split], _ARTICLES)
    marks: dict[Variant, list[tuple[bool, bool]]] = {}
    out.parent.mkdir(parents=True, exist_ok=True)
    with cached_models() as models, out.open("w", encoding="utf-8") as file:
        for row in track(rows, "Writing and judging headlines", console=Console(stderr=True)):
            article = Article(text=row.text, title=row.title)
            sentences = sentences_of(article)
            subjects = main_subjects(sentences, row.title) or ["news"]
            subject = next((subject for subject in subjects if not mentions(row.title or "", subject)), subjects[0])
            for variant, top in _top_headlines(models, article, sentences, subject):
                mark = (mentions(top, subject), _entails(_premise(sentences, top), top)) if top else (False, False)
                marks.setdefault(variant, []).append(mark)
                print(*variant, subject, *mark, top, sep="\t", file=file)
    lines = [
        (
            "with" if told else "without",
            ranker,
            *(f"{sum(column)} of {len(rows)}" for column in zip(*found, strict=True)),
        )
        for (told, ranker), found in marks.items()
    ]
    return table(["Subject", "Ranker", "Top headline names the subject", "Entailed (model-judged)"], lines)


def _top_headlines(
    models: Models, article: Article, sentences: Sequence[Sentence], subject: str
) -> Iterator[tuple[Variant, str | None]]:
    for told in (subject, None):
        (lines,) = outcome(models.write([prompt_for(sentences, told)]))
        texts = candidates(lines, article, told)
        for ranker in get_args(Ranker):
            headlines = ranked(models, texts, sentences, told, ranker, Analyst(models).headline_score)
            yield (bool(told), ranker), headlines[0].text if headlines else None
            if told and ranker == HeadlineRequest.model_fields["ranker"].default:
                checked = entailed(models, headlines, sentences)
                yield (True, f"{ranker}, then the entailment check"), checked[0].text if checked else None


def _premise(sentences: Sequence[Sentence], headline: str) -> str:
    """The sentences that share most words with the headline. NLI models learn from premises of about this length."""
    words = stems(headline)
    closest = sorted(sentences, key=lambda sentence: -len(stems(sentence.text) & words))[:_PREMISE]
    return " ".join(sentence.text for sentence in sorted(closest, key=lambda sentence: sentence.span))


@cache
def _entails(premise: str, headline: str) -> bool:
    import torch

    from plumbline_export.fitting import logits_of

    tokenizer, model = _judge()
    with torch.inference_mode():
        logits = logits_of(model, tokenizer(premise, headline, truncation=True, return_tensors="pt"))
    return bool(model.config.id2label[int(logits.argmax())] == "entailment")


@cache
def _judge() -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from plumbline_export.fitting import DEVICE

    return AutoTokenizer.from_pretrained(JUDGE), AutoModelForSequenceClassification.from_pretrained(JUDGE).to(DEVICE)
