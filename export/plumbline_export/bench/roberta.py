"""The alternative for verdicts: roberta-base, the size of the published detectors, with an untrained head.

It is given sentences already split, in batches of like length. `python -m` on this file judges a file of them.
"""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

SOURCE = "FacebookAI/roberta-base"
# Among 1, 2, 4, 8 and 16, the fastest in ONNX on two cores.
_BATCH = 8

Judge = Callable[[Sequence[str]], object]


def prepare(folder: Path) -> None:
    """Saves the checkpoint, and its export with the same fusion and quantisation as Plumbline's own."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from plumbline_export.onnx_export import export_graph

    model = AutoModelForSequenceClassification.from_pretrained(SOURCE, attn_implementation="eager")
    tokenizer = AutoTokenizer.from_pretrained(SOURCE)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    (folder / "onnx").mkdir()
    export_graph(model, tokenizer, "text-classification", folder / "onnx")


def in_pipeline(folder: Path) -> Judge:
    from transformers import pipeline

    classify = pipeline("text-classification", str(folder), device="cpu")
    return lambda sentences: classify(sorted(sentences, key=len), batch_size=_BATCH, truncation=True)


def in_onnx(folder: Path) -> Judge:
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    from plumbline.models.devices import CORES
    from plumbline.models.onnx import SLOW_FUSIONS

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES
    session = onnxruntime.InferenceSession(folder / "onnx" / "model.onnx", options, disabled_optimizers=SLOW_FUSIONS)
    tokenizer = Tokenizer.from_file(str(folder / "onnx" / "tokenizer.json"))
    tokenizer.enable_truncation(512)

    def judge(sentences: Sequence[str]) -> object:
        encoded = sorted((encoding.ids for encoding in tokenizer.encode_batch(list(sentences))), key=len)
        logits = []
        for batch in (encoded[start : start + _BATCH] for start in range(0, len(encoded), _BATCH)):
            ids = np.array([row + [1] * (len(batch[-1]) - len(row)) for row in batch])
            logits.append(session.run(None, {"input_ids": ids, "attention_mask": (ids != 1).astype(np.int64)}))
        return logits

    return judge


if __name__ == "__main__":
    _, how, model_folder, table = sys.argv
    texts = [json.loads(line)["text"] for line in Path(table).read_bytes().splitlines()]
    {"pipeline": in_pipeline, "onnx": in_onnx}[how](Path(model_folder))(texts)
