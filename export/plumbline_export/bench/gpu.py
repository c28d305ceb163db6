"""`make bench-gpu`: does the LLM run on the GPU, repeatably, and how fast?"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from plumbline import Plumbline, PlumblineError
from plumbline.models.llm.prompting import fixed_turns
from plumbline.models.provision import Provision
from plumbline.settings import load_settings
from plumbline_export.bench.stand_in import write_stand_in
from plumbline_export.bench.timing import HEADER, Timing, rows
from plumbline_export.sample import sample_for

_RUNS = 8


def check_gpu(layers: int, allow_cpu: bool) -> Iterator[str]:
    provision = Provision(load_settings())
    if not provision.usable_gpu and not allow_cpu:
        raise PlumblineError(provision.status().advice or "No GPU was found: nvidia-smi names none.")
    warm_up, *sentences = [f"{text[:-1]}, Ruiz said." for text in sample_for(Path())[: _RUNS + 1]]
    with tempfile.TemporaryDirectory() as home:
        model = provision.model.path
        if not (model.exists() and "Llama-3.1-8B" in model.name):
            model = Path(home, "stand-in.gguf")
            write_stand_in(model, layers, set(" ".join([*fixed_turns("sentence"), warm_up, *sentences]).split()))
            yield "The model has random weights, so every line runs to its token limit."
        timing = Timing(model.stem)
        with Plumbline(home=home, llm=str(model)) as plumbline:
            plumbline.check(warm_up, explain=True)
            before = plumbline.status()
            checks = [timing.time(plumbline.check, sentence, True) for sentence in sentences]
            after = plumbline.status()
        with Plumbline(home=home, llm=str(model)) as plumbline:
            repeatable = plumbline.check(sentences[-1], explain=True) == checks[-1]
    timing.tokens = after.tokens_written - before.tokens_written
    timing.seconds_writing = after.seconds_writing - before.seconds_writing
    yield f"LLM on {after.llm.device}; encoder on {after.encoder_device}.\n\n{HEADER}"
    yield from rows("A sentence's explanation", [timing])
    if after.llm.device == "CPU" and not allow_cpu:
        raise PlumblineError(after.llm.advice or "The model did not run on the GPU.")
    if not repeatable:
        raise PlumblineError("The same request gave another output in a new process.")
