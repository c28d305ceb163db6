"""When a topic is a controversy (Fujiwara and Yoshioka, sections 3.3.3 to 3.3.5). A polarity is 1, 0 or −1."""

from collections import Counter
from collections.abc import Iterable, Sequence


def outlet_sides(outlets: Iterable[str], polarities: Iterable[int]) -> dict[str, int]:
    """Equations 12, 13, 18 and 19: the side on which an outlet has more sentences."""
    sums: Counter[str] = Counter()
    for outlet, polarity in zip(outlets, polarities, strict=True):
        sums[outlet] += polarity
    return {outlet: 1 if total > 0 else -1 for outlet, total in sums.items() if total}


def ratio(outlets: Sequence[str], polarities: Sequence[int]) -> float | None:
    """Equation 20: outlets against over outlets for, corrected by sentences for over sentences against."""
    sentences, sides = Counter(polarities), Counter(outlet_sides(outlets, polarities).values())
    return sentences[1] * sides[-1] / (sentences[-1] * sides[1]) if sides[1] and sides[-1] else None


def balance(r: float | None) -> float | None:
    """Equation 21: r′."""
    return r and min(r, 1 / r)


def is_controversy(r: float | None, threshold: float) -> bool:
    """Equation 22."""
    return r is not None and (balance(r) or 0) >= threshold


def merge_subtopics(polarities: Sequence[Sequence[int]], parts: float) -> list[list[int]]:
    """Algorithm 3: the most negative subtopic joins the most positive, until a group has 1/`parts` of the sentences."""
    sums, sizes = [sum(topic) for topic in polarities], [len(topic) for topic in polarities]
    current, popped, enough = [[topic] for topic in range(len(polarities))], list[list[int]](), sum(sizes) / parts

    def size(group: list[int]) -> int:
        return sum(sizes[topic] for topic in group)

    while len(current) > 1:
        # Equation 16.
        current.sort(key=lambda group: -sum(sums[topic] for topic in group) / size(group))
        merged = current.pop(0) + current.pop()
        (popped if size(merged) >= enough else current).append(merged)
    return popped + current
