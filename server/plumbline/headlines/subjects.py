"""What an article is mainly about: the names and nouns that it repeats."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from plumbline.text.sentences import Sentence
from plumbline.text.words import named_things, stem, stems

MOST_SUBJECTS = 6
_VAGUE = stems(
    "president senator state issue statement official number group country case time news report member january "
    "february march april june july august september october november december"
)


def main_subjects(sentences: Sequence[Sentence], title: str | None = None) -> list[str]:
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for phrase in named_things(sentence.text):
            spellings[tuple(map(stem, phrase.split()))][phrase] += 1
    mentions = Counter(word for sentence in sentences for word in stems(sentence.text))
    prominent = stems(" ".join([title or "", *(sentence.text for sentence in sentences[:2])]))

    def weight(key: tuple[str, ...]) -> float:
        seen = spellings[key].total()
        spread = mentions[key[0]] if len(key) == 1 else 3 * seen * (seen > 1)
        return math.sqrt(seen * spread) * (1.5 if prominent.issuperset(key) else 1)

    chosen: list[tuple[str, ...]] = []
    for key in sorted(spellings, key=weight, reverse=True):
        if weight(key) and not _VAGUE.issuperset(key) and not any(set(key) & set(other) for other in chosen):
            chosen.append(key)
        if len(chosen) == MOST_SUBJECTS:
            break
    return [spellings[key].most_common(1)[0][0] for key in chosen]


def mentions(text: str, subject: str) -> bool:
    wanted = stems(subject)
    return wanted <= stems(text) if wanted else bool(re.search(rf"(?<!\w){re.escape(subject)}(?!\w)", text))
