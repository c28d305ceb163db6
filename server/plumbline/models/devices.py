"""What this machine offers to run models on."""

import os
import platform
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Bytes for the driver's context and llama.cpp's compute buffers.
_GPU_RESERVE = 900_000_000


@dataclass(frozen=True)
class Gpu:
    kind: Literal["CUDA", "Metal"]
    name: str
    # Bytes.
    total: int
    free: int
    # The newest CUDA that the driver runs, and the card's compute capability.
    cuda: tuple[int, int] = (0, 0)
    capability: float = 0


def find_gpu() -> Gpu | None:
    """Asks the driver: a CUDA compiler can be present on a machine without a GPU."""
    if platform.system() == "Darwin" and platform.machine() == "arm64":
        # Metal lets one process have about two thirds of the shared memory.
        share = psutil.virtual_memory().total * 2 // 3
        return Gpu("Metal", "Apple silicon", share, share)
    try:
        cards = _nvidia_smi("--query-gpu=name,memory.total,memory.free,compute_cap", "--format=csv,noheader,nounits")
        name, total, free, capability = cards.splitlines()[0].rsplit(", ", 3)
        major, minor = re.findall(r"CUDA[\w ]*Version\s*: (\d+)\.(\d+)", _nvidia_smi())[0]
        return Gpu("CUDA", name, int(total) << 20, int(free) << 20, (int(major), int(minor)), float(capability))
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        return None


def _nvidia_smi(*arguments: str) -> str:
    return subprocess.run(["nvidia-smi", *arguments], capture_output=True, text=True, check=True, timeout=10).stdout


def layers_that_fit(path: str, layers: int, cache: int, memory: int) -> int:
    share = (memory - _GPU_RESERVE) / (Path(path).stat().st_size + cache)
    return max(0, min(layers, int(layers * share)))
