"""Timing explanations, against the thesis's recipe on the same GGUF file in llama.cpp's own server."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import httpx

from plumbline.errors import PlumblineError
from plumbline.models.devices import CORES
from plumbline.models.llm.prompt import Prompt, Sampling
from plumbline.models.provision import Provision
from plumbline.settings import load_settings
from plumbline_export.bench.texts import Texts
from plumbline_export.bench.timing import Timing, rows
from plumbline_export.grid.thesis import FEW_SHOT, MOST_TOKENS, REDUCE
from plumbline_export.harness.homes import share_downloads
from plumbline_export.harness.servers import Server, llama_server

_SENTENCES, _ARTICLES, _BULK = 10, 4, 24
_THESIS = "the thesis's recipe, `llama-server`"
_SAMPLING = {"max_tokens": MOST_TOKENS, **Sampling().model_dump(), "cache_prompt": True}


def explain(texts: Texts, folder: Path) -> list[str]:
    provision = Provision(load_settings())
    their_sentence, their_article = _theirs(provision.model.path, texts, folder)
    server = Server(share_downloads(folder / "llm-home"), "--llm", provision.model.path)
    try:
        sentence, article, bulk, others = _ours(server, texts)
    finally:
        server.stop()
    return [
        *rows("A sentence's explanation", [sentence, their_sentence]),
        *rows("A 1,000-word article's explanation", [article, their_article]),
        *rows(f"{_BULK} sentences' explanations in bulk", [bulk]),
        *others,
    ]


def _ours(server: Server, texts: Texts) -> tuple[Timing, Timing, Timing, list[str]]:
    client = server.client()

    def post(path: str, body: Any) -> None:
        client.post(f"/v1/{path}", json=body).raise_for_status()

    def timed(side: str, path: str, bodies: Sequence[Any]) -> Timing:
        timing, before = Timing(side), client.get("/v1/status").json()
        for body in bodies:
            timing.time(post, path, body)
        after = client.get("/v1/status").json()
        timing.tokens, timing.seconds_writing = (after[k] - before[k] for k in ("tokens_written", "seconds_writing"))
        timing.megabytes = server.megabytes
        return timing

    sentences = [{"text": text, "unit": "sentence", "explain": True} for text in texts.sentences]
    articles = [{"text": text, "explain": True} for text in texts.pages]
    pages = [{"text": text} for text in texts.pages]
    first = timed("Plumbline", "check", sentences[-1:])
    post("check", articles[-1])
    sentence = timed("Plumbline", "check", sentences[:_SENTENCES])
    repeated = timed("Plumbline", "check", sentences[:_SENTENCES])
    article = timed("Plumbline", "check", articles[:_ARTICLES])
    bulk = timed("Plumbline", "check/batch", [{"rows": sentences[_SENTENCES:][:_BULK], "explain": True}])
    idle = timed("Plumbline, LLM idle", "check", pages)
    work = threading.Thread(target=post, args=["check/batch", {"rows": sentences[50:62], "explain": True}])
    work.start()
    busy = Timing("Plumbline, LLM generating")
    for body in pages:
        work.join(0.2)
        if work.is_alive():
            busy.time(post, "check", body)
    work.join()
    client.close()
    others = [
        *rows("The first explanation, with loading", [first]),
        *rows("A repeated explanation", [repeated]),
        *rows("Verdict for a page beside the LLM", [idle, busy] if busy.seconds else [idle]),
    ]
    return sentence, article, bulk, others


def _require_fair_build(log: str) -> None:
    if "SSE3 = 1" in log and "AVX2 = 1" not in log and "CUDA" not in log:
        raise PlumblineError(
            "This llama-server was built without AVX2, and is ten times slower than it could be. "
            "Put one that was built for this machine first on the PATH."
        )


def _theirs(gguf: Path, texts: Texts, folder: Path) -> tuple[Timing, Timing]:
    # Two slots, so that the reduction does not push the few-shot prompt out of the cache.
    process = llama_server(gguf, folder / "llama.log", "--threads", str(CORES), "--ctx-size", "6144", "--parallel", "2")
    sentence, article = Timing(_THESIS), Timing(_THESIS)

    def ask(timing: Timing, fixed: tuple[str, ...], text: str) -> str:
        messages = Prompt(fixed=fixed, text=f"Input: [] {text}", branches=()).messages()
        body = {"messages": messages, "id_slot": int(fixed != FEW_SHOT), **_SAMPLING}
        reply = httpx.post(f"{process.url}/v1/chat/completions", json=body, timeout=None, trust_env=False).json()
        timing.tokens += reply["timings"]["predicted_n"]
        timing.seconds_writing += reply["timings"]["predicted_ms"] / 1000
        return str(reply["choices"][0]["message"]["content"])

    try:
        _require_fair_build(process.log.read_text(errors="replace"))
        ask(Timing("warming up"), FEW_SHOT, texts.sentences[-1])
        for text in texts.sentences[:_SENTENCES]:
            sentence.time(ask, sentence, FEW_SHOT, text)
        for text in texts.pages[:_ARTICLES]:
            article.time(lambda whole: ask(article, FEW_SHOT, ask(article, REDUCE, whole)), text)
        sentence.megabytes = article.megabytes = process.megabytes
    finally:
        process.stop()
    return sentence, article
