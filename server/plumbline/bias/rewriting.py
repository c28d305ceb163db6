"""Saying a sentence neutrally. A rewrite is shown only if it leans less and says the same."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from plumbline.bias.results import Change, Rewrite, SentenceVerdict
from plumbline.models.embeddings import Embedder
from plumbline.models.llm.prompt import Branch, Prompt
from plumbline.models.llm.prompting import as_data, fixed_turns
from plumbline.text import grounding
from plumbline.text.sentences import as_sentence
from plumbline.text.spans import Edit, Rewritten, Span
from plumbline.text.typography import plain

_OPENING = "Neutral:"
_LEAST_GAIN = 0.1  # in score
_LEAST_COSINE = 0.7
_LEAST_LENGTH = 0.55  # as a share of the original's
_NEGATION = re.compile(r"\b(?:not|no|never|none|nobody|nothing|neither|cannot)\b|n't\b", re.IGNORECASE)


def rewrite_prompt(sentence: SentenceVerdict) -> Prompt:
    """Three candidates: a free one, one without the loaded words, and one that also keeps all up to the first."""
    spans = _loaded(sentence)
    loaded = tuple(dict.fromkeys(as_data(span.of(sentence.text)) for span in spans))
    start = as_data(sentence.text[: spans[0].start]) if spans else ""
    ways = dict.fromkeys([(_OPENING, ()), (_OPENING, loaded), (f"{_OPENING} {start}".strip(), loaded)])
    tokens = 16 + len(sentence.text) // 3
    return Prompt(
        fixed=fixed_turns("rewrite", __package__),
        text=f"Sentence: {as_data(sentence.text)}\nLoaded: {', '.join(loaded)}",
        branches=tuple(Branch(opening=opening, most_tokens=tokens, avoid=avoid) for opening, avoid in ways),
    )


def best_rewrite(
    sentence: SentenceVerdict, lines: Sequence[str], score: Callable[[str], float], embedder: Embedder
) -> Rewrite:
    original, before = plain(sentence.text).text, score(sentence.text)
    # Loaded words weigh heavily in an embedding, and are meant to go.
    bare = Rewritten(sentence.text, (Edit(span, "") for span in _loaded(sentence))).text
    candidates = {plain(line).text.strip().removeprefix(_OPENING).strip() for line in lines}
    passed = []
    for candidate in filter(lambda text: keeps_the_facts(original, text), candidates):
        new, *old = embedder.embed([candidate, original, bare])
        closeness, after = max(float(new @ vector) for vector in old), score(candidate)
        if closeness >= _LEAST_COSINE and after <= before - _LEAST_GAIN:
            passed.append((after - closeness, after, candidate))
    if not passed:
        return Rewrite(text=None, score_before=before)
    _, after, text = min(passed)
    return Rewrite(text=text, score_before=before, score_after=after, changes=changes(original, text))


def _loaded(sentence: SentenceVerdict) -> list[Span]:
    """The writer's own loaded words, by their offsets within the sentence. A quotation must stay as it is."""
    own = (word for word in sentence.words if not sentence.quotes(word))
    return [Span(word.start, word.end).shifted(-sentence.start) for word in own]


def keeps_the_facts(original: str, rewrite: str) -> bool:
    """The same names, numbers, negations and quotations, in a sentence that was finished."""

    def counts(text: str) -> tuple[object, ...]:
        percent = bool(re.search(r"\bpercents?\b", text, re.IGNORECASE))
        return grounding.numbers(text), percent, len(_NEGATION.findall(text)), grounding.quotes_in(text)

    def keeps_names(source: str, text: str) -> bool:
        return not grounding.Source([as_sentence(text)]).inventions(source)

    # A capital at the start tells nothing, so a first word is taken for a name where a verb or a name follows it.
    subject = re.match(r"\W*([A-Z]\w+)(?:'s\b| (?:[A-Z]|\w+ed\b|(?:is|was|has|had|said|says|will)\b))", original)
    return (
        len(rewrite) >= _LEAST_LENGTH * len(original)
        and rewrite.rstrip("\"')").endswith((".", "!", "?", original[-1]))
        and counts(original) == counts(rewrite)
        and keeps_names(original, rewrite)
        and keeps_names(rewrite, original)
        and (not subject or subject[1].lower() in rewrite.lower())
    )


def changes(original: str, rewrite: str) -> list[Change]:
    old, new = (re.findall(r"\s*(?:[\w'-]+|\S)", text) for text in (original, rewrite))
    result = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if removed := "".join(old[old_start:old_end]):
            result.append(Change(kind="kept" if tag == "equal" else "removed", text=removed))
        if tag != "equal" and (added := "".join(new[new_start:new_end])):
            result.append(Change(kind="added", text=added))
    return result
