"""Timing verdicts."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from plumbline.text.sentences import split_sentences
from plumbline_export.bench import roberta
from plumbline_export.bench.texts import Texts
from plumbline_export.bench.timing import Timing, rows
from plumbline_export.harness.servers import Server

_PIPELINE, _ONNX = "roberta-base, `transformers` pipeline", "roberta-base, int8 ONNX"


def page(texts: Texts, folder: Path) -> list[str]:
    ours, pipeline, onnx = Timing("Plumbline, over HTTP"), Timing(_PIPELINE), Timing(_ONNX)
    split = [[sentence.text for sentence in split_sentences(text)] for text in texts.pages]
    server = Server(folder / "home")
    try:
        with server.client() as client:
            for text in texts.pages:
                ours.time(lambda body: client.post("/v1/check", json=body).raise_for_status(), {"text": text})
        ours.megabytes = server.megabytes
    finally:
        server.stop()
    for timing, how, load in ((onnx, "onnx", roberta.in_onnx), (pipeline, "pipeline", roberta.in_pipeline)):
        judge = load(folder)
        judge(split[0])
        for sentences in split:
            timing.time(judge, sentences)
        alone = Timing("")
        alone.run(*_theirs(how, folder, split[0]))
        timing.megabytes = alone.megabytes
    return rows("Verdict for a 1,000-word page", [ours, pipeline, onnx])


def start(texts: Texts, folder: Path) -> list[str]:
    ours, theirs = Timing("`plumbline check`"), Timing(_PIPELINE)
    for sentence in texts.sentences[:7]:
        ours.run(*_ours(folder), "--", sentence)
        theirs.run(*_theirs("pipeline", folder, [sentence]))
    return rows("Process start to first verdict", [ours, theirs])


def batch(texts: Texts, folder: Path) -> list[str]:
    ours, theirs, tenth = Timing("`plumbline check --batch`"), Timing(_ONNX), Timing("`plumbline check --batch`")
    count = len(texts.batch)
    ours.run(*_ours(folder), "--batch", _table(folder, texts.batch))
    theirs.run(*_theirs("onnx", folder, texts.batch))
    tenth.run(*_ours(folder), "--batch", _table(folder, texts.batch[: count // 10]))
    return rows(f"{count:,} sentences", [ours, theirs]) + rows(f"{count // 10:,} sentences", [tenth])


def _ours(folder: Path) -> list[str | Path]:
    return [sys.executable, "-m", "plumbline", "--home", folder / "home", "check"]


def _theirs(how: str, folder: Path, sentences: Sequence[str]) -> list[str | Path]:
    return [sys.executable, "-m", roberta.__name__, how, folder, _table(folder, sentences)]


def _table(folder: Path, sentences: Sequence[str]) -> Path:
    path = folder / "rows.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in sentences), "utf-8")
    return path
