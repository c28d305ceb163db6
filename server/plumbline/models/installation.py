"""Installing the build of llama-cpp-python that suits the machine, and the tools that convert a model."""

import importlib
import os
import subprocess
import sys
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from plumbline.errors import LlmUnavailable
from plumbline.models.devices import CORES, Gpu

LLAMA_VERSION = "0.3.38"
_MAKERS_INDEX = "https://abetlen.github.io/llama-cpp-python/whl"
# Each CUDA version that the makers publish a wheel for, with the lowest compute capability that it runs on.
_CUDA_WHEELS = {(13, 2): 7.5, (13, 0): 7.5, **{(12, minor): 6.0 for minor in (5, 4, 3, 2, 1)}, (11, 8): 6.0}


def installed_backends() -> set[str]:
    """Among "cpu", "cuda" and "metal"; empty without llama-cpp-python. Read from its files, without loading them."""
    importlib.invalidate_caches()
    if not (spec := find_spec("llama_cpp")) or not spec.origin:
        return set()
    libraries = " ".join(path.name for path in (Path(spec.origin).parent / "lib").glob("*ggml-*"))
    return {"cpu"} | {backend for backend in ("cuda", "metal") if f"ggml-{backend}" in libraries}


def wheel_flavours(gpu: Gpu | None) -> list[str]:
    """The makers' wheels that this driver can run, best first."""
    if not gpu or gpu.kind == "Metal":
        return ["metal" if gpu else "cpu"]
    fitting = (cuda for cuda, lowest in _CUDA_WHEELS.items() if cuda <= gpu.cuda and gpu.capability >= lowest)
    return [f"cu{major}{minor}" for major, minor in fitting]


def install_llama(gpu: Gpu | None) -> None:
    """A wheel from the makers if one loads here, else a build from source."""
    package = ["--force-reinstall", "--no-deps", f"llama-cpp-python=={LLAMA_VERSION}"]
    for flavour in wheel_flavours(gpu):
        index = ["--index-url", f"{_MAKERS_INDEX}/{flavour}", "--only-binary=:all:", "--retries=0", "--timeout=10"]
        try:
            _pip(*index, *package)
            # A CUDA wheel loads only where that version's runtime libraries are installed.
            run_python("-c", "import llama_cpp", doing="load llama.cpp")
            return
        except LlmUnavailable:
            continue
    flags = f"-DLLAVA_BUILD=OFF -DGGML_{gpu.kind.upper()}=ON" if gpu else "-DLLAVA_BUILD=OFF"
    # pip's cache does not tell a CPU build from a GPU build.
    _pip(*package, *["--no-cache-dir"] * bool(gpu), CMAKE_ARGS=flags, CMAKE_BUILD_PARALLEL_LEVEL=str(CORES))


def install_converter() -> None:
    if not all(map(find_spec, ("torch", "transformers", "sentencepiece"))):
        wanted = [line.partition(";") for line in requires("plumbline") or []]
        _pip(*(requirement for requirement, _, marker in wanted if "convert" in marker))


def run_python(*arguments: str | Path, doing: str, **environment: str) -> None:
    command = [sys.executable, "-P", *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise LlmUnavailable(f"Could not {doing}:\n" + "\n".join(done.stderr.strip().splitlines()[-8:]))


def _pip(*arguments: str, **environment: str) -> None:
    doing = "install a package (llama.cpp needs a C++ compiler where no wheel fits)"
    run_python("-m", "pip", "install", "--quiet", *arguments, doing=doing, **environment)
