"""`make bench`."""

import platform
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from plumbline.models.devices import CORES, find_gpu
from plumbline_export.bench import explanations, features, roberta, scale, topics, verdicts
from plumbline_export.bench.texts import load_texts
from plumbline_export.bench.timing import HEADER

_VERDICTS = {"page": verdicts.page, "start": verdicts.start, "batch": verdicts.batch}
_PARTS = _VERDICTS | {
    "explain": explanations.explain,
    "features": features.stance_and_headlines,
    "topics": topics.topics,
    "look-up": topics.look_up,
    "scale": scale.scale,
}


def run(data: Path | None, only: Sequence[str], rows: int) -> Iterator[str]:
    texts, gpu = load_texts(data, rows), find_gpu()
    with tempfile.TemporaryDirectory() as temporary:
        if _VERDICTS.keys() & (only or _PARTS):
            roberta.prepare(Path(temporary))
        yield f"{platform.machine()}, {CORES} cores, {gpu.name if gpu else 'no GPU'}\n\n{HEADER}"
        for name in only or _PARTS:
            yield from _PARTS[name](texts, Path(temporary))
