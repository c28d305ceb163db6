"""Running a BERT-family ONNX graph on text."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from plumbline.errors import PlumblineError
from plumbline.models.devices import CORES

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Beyond eight, threads mostly wait for the interpreter's lock.
_THREADS = min(CORES, 8)
_POOL = ThreadPoolExecutor(_THREADS, "encoder")
# The export leaves these unfused because that is faster, and onnxruntime would fuse them again on loading.
SLOW_FUSIONS = ["SkipLayerNormFusion"]


class Window(NamedTuple):
    """As much of a text as the model reads at once."""

    offsets: list[tuple[int, int]]
    # A row for each token, or one vector for the whole window, as the graph has it.
    output: NDArray[np.float32]


class Output(NamedTuple):
    """What a graph must give."""

    per_token: bool
    width: int | None = None


def damaged(file: Path, cause: str) -> PlumblineError:
    return PlumblineError(
        f"{file} is damaged or is another kind of model ({cause}). If it is your own, export it again or run "
        "`plumbline models reset`. If it was downloaded, delete it and run `plumbline setup`."
    )


class OnnxModel:
    """Reads each text alone. Int8 activations are scaled per run, so in a batch a text's score would depend on its
    companions. The cores are kept busy with one text each instead, which also saves all padding."""

    def __init__(
        self,
        graph: Path,
        tokenizer: Path,
        gives: Output,
        longest: int = 512,
        weights: Mapping[str, NDArray[np.float32]] = {},
    ) -> None:
        """`weights` are those that the graph leaves out."""
        options = onnxruntime.SessionOptions()
        given = [onnxruntime.OrtValue.ortvalue_from_numpy(values) for values in weights.values()]
        options.add_external_initializers(list(weights), given)
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        providers = [p for p in onnxruntime.get_available_providers() if p.startswith(("CUDA", "CPU"))]
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers, disabled_optimizers=SLOW_FUSIONS)
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(longest)
            # "[SEP]" in a page is text.
            self._tokenizer.encode_special_tokens = True
            self._inputs = {given.name for given in self._session.get_inputs()}
            self._output = [self._session.get_outputs()[0].name]
            output = self.run("A")[0].output
        except Exception as error:  # Neither library has a base class for its errors.
            raise damaged(graph, str(error).strip()) from error
        if (output.ndim == 2) != gives.per_token or output.shape[-1] != (gives.width or output.shape[-1]):
            raise damaged(graph, f"its output has the shape {output.shape}")
        self.device = "CUDA" if self._session.get_providers()[0].startswith("CUDA") else "CPU"

    def run(self, text: str, pair: str | None = None) -> list[Window]:
        """Of a pair, only as much is read as fits in one window."""
        first = self._tokenizer.encode(text, pair)
        windows = []
        for encoding in [first, *first.overflowing] if pair is None else [first]:
            ids, types = np.array([[encoding.ids], [encoding.type_ids]], np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": types}
            (output,) = self._session.run(self._output, {name: feed[name] for name in self._inputs})
            windows.append(Window(encoding.offsets, output[0]))
        return windows


def on_all_cores(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    if len(items) < 2:
        return [work(item) for item in items]
    # A long job goes in by portions, so that a short one from another thread gets its turn in between.
    portion = 32 * _THREADS
    return [done for start in range(0, len(items), portion) for done in _POOL.map(work, items[start : start + portion])]
