"""Many clients at once, mixing verdicts, explanations and cancellations, each checking that its answers are its own."""

import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import httpx

from plumbline_export.harness.servers import Server
from plumbline_export.sample import sample_for

_WORK = ("verdict", "article", "explanation", "cancellation")


@dataclass(frozen=True)
class Load:
    # How many requests ended in each way: the kind of work, or what went wrong.
    outcomes: Counter[str]
    # The resident memory of the server and its LLM, each second.
    megabytes: list[float]

    @property
    def faults(self) -> dict[str, int]:
        return {name: count for name, count in self.outcomes.items() if name not in _WORK}

    @property
    def memory_by_fifths(self) -> list[int]:
        size = max(1, len(self.megabytes) // 5)
        return [round(median(self.megabytes[start : start + size])) for start in range(0, 5 * size, size)]


def put_under_load(server: Server, clients: int, seconds: float) -> Load:
    deadline, megabytes = time.monotonic() + seconds, []
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(_client, server, number, deadline) for number in range(clients)]
        while wait(running, timeout=1).not_done:
            megabytes.append(server.megabytes)
    return Load(sum((client.result() for client in running), Counter[str]()), megabytes)


def _client(server: Server, number: int, deadline: float) -> Counter[str]:
    chance, sentences, outcomes = random.Random(number), sample_for(Path()), Counter[str]()
    with server.client() as client:
        while time.monotonic() < deadline:
            (work,) = chance.choices(_WORK, [5, 1, 1, 3])
            # No two requests have the same text.
            text = f"In ward {number}, case {outcomes.total()}: {chance.choice(sentences)}"
            text += " " + " ".join(chance.sample(sentences, 12)) if work == "article" else ""
            try:
                outcomes[work if _is_answered(client, work, text, chance) else "a wrong answer"] += 1
            except httpx.HTTPError as error:
                outcomes[str(error).partition(" for url")[0]] += 1
    return outcomes


def _is_answered(client: httpx.Client, work: str, text: str, chance: random.Random) -> bool:
    if work in ("verdict", "article"):
        sentences = client.post("/v1/check", json={"text": text}).raise_for_status().json()["sentences"]
        return " ".join(sentence["text"] for sentence in sentences) == text
    patience = chance.randrange(1, 5) if work == "cancellation" else None
    with client.stream("POST", "/v1/explain", json={"text": text, "unit": "sentence"}) as response:
        for count, event in enumerate(map(json.loads, response.raise_for_status().iter_lines()), 1):
            about = event.get("check", {}).get("sentences") or event.get("explanation", {}).get("read") or []
            if event["type"] == "error" or any(sentence["text"] != text for sentence in about):
                return False
            if count == patience or event.get("done"):
                return True
    return False
