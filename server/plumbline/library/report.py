"""Controversies as one HTML file that needs nothing else: no script, no font, no request."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from plumbline.library.actors import mention
from plumbline.library.records import Controversies, Controversy, OutletStance, Topic

_WIDTH, _HEIGHT = 960, 560
_MOST_BUBBLES, _MOST_BARS = 36, 12
# The share of the map that the bubbles cover.
_FILLED = 0.42


class _Bubble(NamedTuple):
    number: int
    topic: Topic
    x: float
    y: float
    radius: float


def as_html(result: Controversies) -> str:
    pages = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"number": "{:,}".format, "bars": _bars, "around": _around}
    pages.tests["web_address"] = lambda url: bool(re.match(r"https?://", url or "", re.IGNORECASE))
    first = {controversy.topic: number for number, controversy in reversed(list(enumerate(result.controversies, 1)))}
    shown = sorted(range(len(result.topics)), key=lambda topic: topic not in first)[:_MOST_BUBBLES]
    bubbles = _bubbles([result.topics[number] for number in shown], shown)
    return pages.get_template("report.html").render(r=result, bubbles=bubbles, first=first, size=(_WIDTH, _HEIGHT))


def _bubbles(topics: Sequence[Topic], numbers: Sequence[int]) -> list[_Bubble]:
    """Each starts at its topic's place, and is pushed off the others."""
    if not topics:
        return []
    areas = np.sqrt([topic.size for topic in topics])
    radii = np.clip(np.sqrt(areas / areas.sum() * _FILLED * _WIDTH * _HEIGHT / np.pi), 38, 90)
    low, high = radii[:, None] + 2, np.array([_WIDTH, _HEIGHT]) - radii[:, None] - 2
    points = low + np.array([(topic.x, topic.y) for topic in topics]) * (high - low)
    points += np.random.default_rng(0).normal(size=points.shape)
    for _ in range(300):
        apart = points[:, None] - points
        distances = np.linalg.norm(apart, axis=2) + 1e-6
        overlaps = np.maximum(0, radii[:, None] + radii + 6 - distances)
        points = np.clip(points + (apart * (overlaps / distances)[..., None]).sum(axis=1) / 3, low, high)
    rows = np.column_stack([points, radii]).round(1).tolist()
    return [_Bubble(number, topic, *row) for number, topic, row in zip(numbers, topics, rows, strict=True)]


def _bars(controversy: Controversy) -> list[OutletStance]:
    """The outlets that say most, from the most favourable to the least."""
    most = sorted(controversy.outlets, key=lambda s: -s.sentences_for - s.sentences_against)[:_MOST_BARS]
    return sorted(
        most, key=lambda s: (s.sentences_against - s.sentences_for) / (s.sentences_against + s.sentences_for + 1)
    )


def _around(text: str, subject: str | None) -> list[str]:
    """The text before the subject, the subject, and the rest."""
    return re.split(f"({mention(subject).pattern})", text, maxsplit=1) if subject else [text]
