"""Other headlines for an article (Ebara et al.): the LLM writes several, and the article's sentences choose."""

import re
from collections.abc import Callable, Generator, Sequence
from itertools import pairwise

from plumbline.errors import Unjudgeable
from plumbline.headlines.ranking import rank
from plumbline.headlines.records import Article, Headline, HeadlineRequest, Headlines, Original, Ranker, Subjects
from plumbline.headlines.subjects import main_subjects, mentions
from plumbline.models.llm.prompt import Branch, Prompt, Sampling
from plumbline.models.llm.prompting import as_data, fixed_turns
from plumbline.models.llm.sampling import softmax
from plumbline.models.llm.status import Waiting
from plumbline.models.onnx import on_all_cores
from plumbline.models.suite import Models
from plumbline.text import grounding
from plumbline.text.language import is_english
from plumbline.text.sentences import LONGEST_SENTENCE, Sentence, split_sentences, split_within_limit
from plumbline.text.typography import plain
from plumbline.text.words import stems

SHOWN = 3
_OPENING, _MAIN_EVENT = "Headline:", "the main event"
# More than the longest headline takes, so that one that was cut off is too long.
_MOST_TOKENS = 34
_WRAPPING = re.compile(rf"(?i:^\W*{_OPENING}[*\s]*(?:{_MAIN_EVENT}: )?)|(?<![A-Z])\.$")
_WORDS = range(3, 21)
_FEWEST_WORDS = 20  # of an article
_CONTEXT = 600  # characters
_MOST_COMPARED = 80  # sentences
# Two headlines that share this much of their words say the same.
_ALIKE = 0.8


def subjects_of(article: Article) -> Subjects:
    return Subjects(subjects=main_subjects(sentences_of(article), article.title))


def write_headlines(
    models: Models, request: HeadlineRequest, bias: Callable[[str], float]
) -> Generator[Waiting, None, Headlines]:
    sentences = sentences_of(request)
    subjects = main_subjects(sentences, request.title)
    about = request.about or next(iter(subjects), None)
    title = (request.title or "").strip()[:LONGEST_SENTENCE]
    original = Original(text=title, bias=bias(title)) if title else None
    result = Headlines(subjects=subjects, about=about, original=original, model=models.llm.name)
    if about and not any(mentions(sentence.text, about) for sentence in sentences):
        return result.model_copy(update={"message": f"The article does not mention “{about}”. Choose another subject."})
    around, plainly = yield from models.write([prompt_for(sentences, about), prompt_for(sentences, None, count=3)])

    def best(lines: Sequence[str], subject: str | None) -> list[Headline]:
        headlines = ranked(models, candidates(lines, request, subject), sentences, subject, request.ranker, bias)
        return entailed(models, headlines, sentences)

    headlines = best(around, about)[:SHOWN]
    neutral = next((headline for headline in best(plainly, None) if headline.bias < 0.5), None)
    message = None if headlines else "No headline kept to the article's names and numbers. Choose another subject."
    return result.model_copy(update={"headlines": headlines, "neutral": neutral, "message": message})


def sentences_of(article: Article) -> list[Sentence]:
    sentences = split_within_limit(article.text)
    if not is_english(article.text):
        raise Unjudgeable("This text does not seem to be English, the only language that headlines are written for.")
    if len(article.text.split(maxsplit=_FEWEST_WORDS)) < _FEWEST_WORDS:
        raise Unjudgeable(f"This text is too short for a headline. It takes at least {_FEWEST_WORDS} words.")
    return sentences


def prompt_for(sentences: Sequence[Sentence], subject: str | None, count: int = 6) -> Prompt:
    """The lead, and the first sentences on the subject. The lines run from the likeliest to the boldest."""
    whole = [sentence for sentence in sentences if len(sentence.text.split()) > 6] or sentences
    wanted = [sentence for sentence in sentences if subject and mentions(sentence.text, subject)] or whole[:2]
    context: list[Sentence] = []
    for sentence in dict.fromkeys([*sorted(wanted, key=lambda s: len(s.text.split()) <= 6)[:3], whole[0]]):
        if not context or sum(len(s.text) for s in [*context, sentence]) <= _CONTEXT:
            context.append(sentence)
    article = " ".join(as_data(sentence.text) for sentence in sorted(context, key=lambda sentence: sentence.span))
    branches = [Branch(opening=_OPENING, most_tokens=_MOST_TOKENS)]
    if subject:
        branches.append(
            Branch(opening=f"{_OPENING} {as_data(subject[0].upper() + subject[1:])}", most_tokens=_MOST_TOKENS)
        )
    branches += [
        branches[seed % len(branches)].model_copy(update={"sampling": Sampling(temperature=0.6 + seed / 10, seed=seed)})
        for seed in range(count - len(branches))
    ]
    text = f"Article: {article}\nSubject: {as_data(subject) if subject else _MAIN_EVENT}"
    return Prompt(fixed=fixed_turns("headline", __package__), text=text, branches=tuple(branches))


def candidates(lines: Sequence[str], article: Article, subject: str | None) -> list[str]:
    """The lines that are whole, mention the subject, and have no name, number or quotation that the article lacks."""
    source = grounding.Source(split_sentences(article.text), [article.title or ""])
    kept = []
    for line in lines:
        text = _WRAPPING.sub("", plain(line).text.strip())
        text = text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text
        whole = len(text.split()) in _WORDS and text.count('"') % 2 == 0 and not grounding.DANGLING.search(text)
        # A first word may be a name too.
        if whole and source.evidence(f"so {text}") is not None and (not subject or mentions(text, subject)):
            kept.append(text)
    return list(dict.fromkeys(kept))


def ranked(
    models: Models,
    texts: Sequence[str],
    sentences: Sequence[Sentence],
    subject: str | None,
    ranker: Ranker,
    bias: Callable[[str], float],
) -> list[Headline]:
    """Of several that say the same, only the best."""
    later = [s for s in sentences[_MOST_COMPARED:] if subject and mentions(s.text, subject)]
    compared = [*sentences[:_MOST_COMPARED], *later[:_MOST_COMPARED]]
    headlines: list[Headline] = []
    for index, score, support in rank(texts, [sentence.text for sentence in compared], ranker, models.embedder):
        text, sentence = texts[index], compared[support]
        words = [(stems(text), stems(other.text)) for other in headlines]
        if all(len(own & other) < _ALIKE * len(own | other) for own, other in words):
            place = sentence.span._asdict()
            headlines.append(Headline(text=text, bias=bias(text), score=score, evidence=sentence.text, **place))
    return headlines


def entailed(models: Models, headlines: Sequence[Headline], sentences: Sequence[Sentence]) -> list[Headline]:
    """Those that follow from their sentence and the one before it; if none does, the likeliest to.

    A ranker sees that a headline is on the same matter as a sentence, and not that it says the opposite.
    """
    before = {later.span.start: earlier.text for earlier, later in pairwise(sentences)}
    pairs = [(plain(f"{before.get(h.start, '')} {h.evidence}").text, h.text) for h in headlines]
    model = models.entailment if pairs else None
    chances = on_all_cores(lambda pair: float(softmax(model.logits(*pair))[1]), pairs) if model else []
    return [h for h, chance in zip(headlines, chances, strict=True) if chance >= min(0.5, max(chances))]
