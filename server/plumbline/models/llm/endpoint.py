"""An OpenAI-compatible server, such as Ollama, llama-server or vLLM."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import ip_address
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit

import httpx

from plumbline.errors import LlmUnavailable
from plumbline.models.llm.prompt import Branch, Piece, Prompt, Steps

_AT_ONCE = 8  # requests


def host_of(url: str) -> str:
    """With its port, and without any password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def is_remote(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return not ip_address(host).is_loopback
    return host != "localhost"


class Endpoint:
    def __init__(self, url: str, model: str | None, key: str | None) -> None:
        url = url.rstrip("/").removesuffix("/chat/completions")
        self.host = host_of(url)
        self._client = httpx.Client(
            base_url=url if urlsplit(url).path else f"{url}/v1",
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(300, connect=5),
            # A proxy from the environment would carry text for this machine off it.
            trust_env=is_remote(url),
        )
        try:
            self.model: str = model or self._client.get("models").raise_for_status().json()["data"][0]["id"]
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            self.close()
            raise self._failure(error) from error

    def generate(self, prompts: Sequence[Prompt]) -> Steps:
        arrived: SimpleQueue[Piece] = SimpleQueue()
        cancelled = threading.Event()
        pool = ThreadPoolExecutor(_AT_ONCE, "endpoint")
        try:
            lines = [
                pool.submit(self._write, Piece(index, number, ""), prompt, branch, arrived, cancelled)
                for index, prompt in enumerate(prompts)
                for number, branch in enumerate(prompt.branches)
            ]
            while lines or not arrived.empty():
                for ended in [line for line in lines if line.done()]:
                    lines.remove(ended)
                    ended.result()
                try:
                    yield [arrived.get(timeout=0.05)]
                except Empty:
                    yield []
        finally:
            cancelled.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        self._client.close()

    def _body(self, prompt: Prompt, branch: Branch) -> dict[str, Any]:
        # The API has no standard way to continue an assistant's turn, so the opening is asked for.
        form = "Begin" if branch.paragraphs else "Write one line only, and begin it"
        order = f"\n\n{form} with exactly these words: {branch.opening}"
        return {
            "model": self.model,
            "messages": prompt.model_copy(update={"text": prompt.text + order * bool(branch.opening)}).messages(),
            "max_tokens": branch.most_tokens + len(branch.opening) // 2,
            "temperature": 0,
            "seed": 0,
            "stream": True,
            # top_k is no part of the API, and some servers refuse it.
            **(branch.sampling.model_dump(exclude={"top_k"}) if branch.sampling else {}),
        }

    def _write(
        self, line: Piece, prompt: Prompt, branch: Branch, arrived: SimpleQueue[Piece], cancelled: threading.Event
    ) -> None:
        begun = False
        try:
            with self._client.stream("POST", "chat/completions", json=self._body(prompt, branch)) as response:
                for row in response.raise_for_status().iter_lines():
                    data = row.removeprefix("data:").strip()
                    if cancelled.is_set() or data == "[DONE]":
                        return
                    for choice in json.loads(data)["choices"] if row.startswith("data:") else []:
                        written = choice["delta"].get("content") or ""
                        text, newline = written if begun else written.lstrip(), ""
                        if not branch.paragraphs:
                            text, newline, _ = text.partition("\n")
                        begun = begun or bool(text)
                        arrived.put(line._replace(text=text))
                        if newline or choice.get("finish_reason"):
                            return
            raise ValueError("its answer broke off")
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> LlmUnavailable:
        cause = f"status {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else error
        return LlmUnavailable(
            f"The LLM endpoint at {self.host} gave no usable answer ({cause}). Check that it is running, "
            "and PLUMBLINE_LLM, PLUMBLINE_LLM_MODEL and PLUMBLINE_LLM_KEY."
        )
