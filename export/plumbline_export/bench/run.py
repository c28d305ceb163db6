"""`make bench`."""

import platform
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from plumbline.models.devices import CORES, find_gpu
from plumbline_export.bench import explanations, roberta, verdicts
from plumbline_export.bench.texts import load_texts
from plumbline_export.bench.timing import HEADER

_PARTS = {"page": verdicts.page, "start": verdicts.start, "batch": verdicts.batch, "explain": explanations.explain}


def run(data: Path | None, only: Sequence[str], rows: int) -> Iterator[str]:
    texts, gpu = load_texts(data, rows), find_gpu()
    with tempfile.TemporaryDirectory() as temporary:
        if set(only) != {"explain"}:
            roberta.prepare(Path(temporary))
        yield f"{platform.machine()}, {CORES} cores, {gpu.name if gpu else 'no GPU'}\n\n{HEADER}"
        for name in only or _PARTS:
            yield from _PARTS[name](texts, Path(temporary))
