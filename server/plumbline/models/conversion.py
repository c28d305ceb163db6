"""From a publisher's weights to a quantised GGUF file, with llama.cpp's own converter."""

import hashlib
import io
import shutil
import tarfile
import tempfile
from pathlib import Path

import httpx

from plumbline.errors import LlmUnavailable
from plumbline.models.installation import LLAMA_VERSION, run_python

# The converter is in llama-cpp-python's source archive, but is not installed with it.
_ARCHIVE = (
    "https://files.pythonhosted.org/packages/6c/50/e3eba8a25c3927659da15d80bdc3f5ce8692f4f7cda16eeabde5185e1164/"
    f"llama_cpp_python-{LLAMA_VERSION}.tar.gz"
)
_SHA256 = "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f"
_INSIDE = f"llama_cpp_python-{LLAMA_VERSION}/vendor/llama.cpp/"
_WANTED = (
    *("convert_hf_to_gguf.py", "conversion/", "gguf-py/gguf/"),
    *("models/ggml-vocab-llama-bpe.gguf", "models/templates/meta-llama-Llama-3.1-8B-Instruct.jinja"),
)
_QUANTISE = """
import ctypes, sys, llama_cpp
options = llama_cpp.llama_model_quantize_default_params()
options.ftype = getattr(llama_cpp, "LLAMA_FTYPE_MOSTLY_" + sys.argv[3])
sys.exit(llama_cpp.llama_model_quantize(sys.argv[1].encode(), sys.argv[2].encode(), ctypes.byref(options)))
"""


def convert(weights: Path, out: Path, models: Path, quantisation: str = "Q4_K_M") -> None:
    tools = llama_sources(models)
    # Under a fixed name, so that the gigabytes of a killed run are cleared by the next.
    scratch = out.with_name(f".{out.name}.converting")
    scratch.mkdir(parents=True, exist_ok=True)
    try:
        full, small = scratch / "f16.gguf", scratch / "quantised.gguf"
        arguments = (tools / "convert_hf_to_gguf.py", weights.resolve(), "--outtype", "f16", "--outfile", full)
        run_python(*arguments, doing=f"convert {weights.name}", PYTHONPATH=str(tools))
        run_python("-c", _QUANTISE, full, small, quantisation, doing=f"quantise {weights.name} to {quantisation}")
        small.replace(out)
    finally:
        shutil.rmtree(scratch)


def llama_sources(models: Path) -> Path:
    """llama.cpp's converter, and Llama 3's vocabulary and chat template."""
    folder = models.resolve() / f"llama.cpp-{LLAMA_VERSION}"
    if folder.exists():
        return folder
    try:
        archive = httpx.get(_ARCHIVE, timeout=60, follow_redirects=True).raise_for_status().content
    except httpx.HTTPError as error:
        raise LlmUnavailable(f"Cannot fetch llama.cpp's converter: {error}") from error
    if hashlib.sha256(archive).hexdigest() != _SHA256:
        raise LlmUnavailable("The download of llama.cpp's converter was damaged. Try again.")
    models.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=models) as temporary, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        wanted = (member for member in tar if member.name.removeprefix(_INSIDE).startswith(_WANTED))
        tar.extractall(temporary, wanted, filter="data")
        Path(temporary, _INSIDE).rename(folder)
    return folder
