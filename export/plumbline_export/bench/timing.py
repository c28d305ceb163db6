"""Taking times, and printing them."""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
import psutil

_Result = TypeVar("_Result")
HEADER = (
    "| Work | Side | Runs | Median | p95 | Memory | Output tokens | Tokens/s (writing only) | Time ÷ the first's |\n"
    "|---|---|---|---|---|---|---|---|---|"
)


@dataclass
class Timing:
    side: str
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0
    tokens: int = 0
    seconds_writing: float = 0

    @property
    def median(self) -> float:
        return float(np.median(self.seconds))

    def time(self, work: Callable[..., _Result], *arguments: object) -> _Result:
        began = time.perf_counter()
        result = work(*arguments)
        self.seconds.append(time.perf_counter() - began)
        return result

    def run(self, *command: str | Path) -> None:
        """Times a whole process, and notes its peak resident memory."""
        began = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                self.megabytes = max(self.megabytes, process.memory_info().rss / 1e6)
            time.sleep(0.01)
        self.seconds.append(time.perf_counter() - began)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)


def rows(work: str, timings: Sequence[Timing], compare: bool = True) -> list[str]:
    """The first timing is Plumbline's."""

    def spelt(seconds: float) -> str:
        return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"

    lines = []
    for index, t in enumerate(timings):
        cells = [
            "" if index else work,
            t.side,
            str(len(t.seconds)),
            spelt(t.median),
            spelt(float(np.percentile(t.seconds, 95))) if len(t.seconds) > 1 else "",
            f"{t.megabytes:,.0f} MB" if t.megabytes else "",
            f"{t.tokens / len(t.seconds):.0f}" if t.tokens else "",
            f"{t.tokens / sum(t.seconds):.1f} ({t.tokens / t.seconds_writing:.1f})" if t.tokens else "",
            f"{t.median / timings[0].median:.1f}×" if index and compare else "",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return lines
