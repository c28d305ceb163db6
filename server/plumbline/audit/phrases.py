"""Which phrases give a label away (Murayama et al., section 3)."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest

from pydantic import BaseModel

from plumbline.text.spans import Span, find_words
from plumbline.text.typography import plain


class Phrase(BaseModel, frozen=True):
    label: str
    phrase: str
    # Local mutual information: p(phrase, label) · log(p(label | phrase) / p(label)), times a million.
    lmi: float
    p_label: float
    count: int
    # In most of its uses it holds a person's name.
    name: bool


def telling_phrases(
    rows: Sequence[tuple[str, str]], find_people: Callable[[str], Iterable[Span]], size: int = 2, top: int = 10
) -> list[Phrase]:
    """`rows` are texts with their labels. Probabilities are shares of all phrases, as in the paper."""
    by_label: dict[str, Counter[str]] = defaultdict(Counter)
    named: Counter[str] = Counter()
    for text, label in rows:
        tidy = plain(text).text
        words = find_words(tidy)
        in_names = {position for span in find_people(tidy) for position in range(*span)}
        spelt, is_name = [word.of(tidy).lower() for word in words], [word.start in in_names for word in words]
        for start in range(len(words) - size + 1):
            phrase = " ".join(spelt[start : start + size])
            by_label[label][phrase] += 1
            if any(is_name[start : start + size]):
                named[phrase] += 1
    everywhere = sum(by_label.values(), Counter[str]())
    total = everywhere.total()
    found = []
    for label, counts in sorted(by_label.items()):
        prior = counts.total() / total
        scored = ((n / total * math.log(n / everywhere[phrase] / prior), phrase, n) for phrase, n in counts.items())
        found += [
            Phrase(
                label=label,
                phrase=phrase,
                lmi=round(lmi * 1e6, 1),
                p_label=round(count / everywhere[phrase], 3),
                count=count,
                name=2 * named[phrase] > everywhere[phrase],
            )
            for lmi, phrase, count in nlargest(top, scored)
        ]
    return found
