"""The main path: split, score, expand or reduce, describe."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock

from plumbline import storage
from plumbline.bias.descriptor import Descriptor
from plumbline.bias.expansion import expand
from plumbline.bias.passage import Passage
from plumbline.bias.reduction import BUDGET_ON_CPU, BUDGET_ON_GPU, shortlist
from plumbline.bias.request import Request
from plumbline.bias.results import Check, Event, Explained, Explanation, Failure, Judged, Reworded, Status, Waiting
from plumbline.bias.rewriting import best_rewrite, rewrite_prompt
from plumbline.bias.verdict import judge
from plumbline.errors import LlmUnavailable, PlumblineError, Unjudgeable, parse
from plumbline.models.card import CARD
from plumbline.models.choice import model_folder
from plumbline.models.downloads import embedder_folder
from plumbline.models.embeddings import Embedder
from plumbline.models.encoder import Encoder
from plumbline.models.llm.prompt import Prompt
from plumbline.models.llm.service import HEARTBEAT, Lines, Llm
from plumbline.models.provision import Provision
from plumbline.settings import Settings
from plumbline.text.speakers import find_speakers

_Result = TypeVar("_Result")


class Analyst:
    """Verdicts need neither the LLM nor the home folder's lock; the first explanation takes both."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.provision = Provision(settings)
        self.llm = Llm(settings, self.provision)
        self._guard = threading.Lock()
        self._loaded: tuple[tuple[Path, int], Encoder] | None = None
        self._home: BaseFileLock | None = None

    @property
    def encoder(self) -> Encoder:
        """Follows `plumbline models use` without a restart."""
        folder = model_folder(self.settings.home, "text")
        edition = folder, (folder / CARD).stat().st_mtime_ns if (folder / CARD).exists() else 0
        with self._guard:
            if not self._loaded or self._loaded[0] != edition:
                self._loaded = edition, Encoder(folder)
            return self._loaded[1]

    def status(self) -> Status:
        encoder = self.encoder
        return Status(
            version=version("plumbline"),
            encoder=encoder.card.name,
            encoder_device=encoder.device,
            llm=self.llm.status(),
            tokens_written=self.llm.tokens_written,
            seconds_writing=self.llm.seconds_writing,
            fingerprint=self.settings.fingerprint,
        )

    def own_home(self) -> None:
        with self._guard:
            self._home = self._home or storage.own(self.settings.home)

    def close(self) -> None:
        self.llm.close()
        if self._home:
            self._home.release()
        self._home = None

    def check(self, request: Request) -> Check:
        return judge(self.encoder, [self._passage(request)])[0]

    def explain(self, request: Request) -> Generator[Event, None, None]:
        """The verdict at once, then the explanation as it is written. Closing it cancels the LLM's work."""
        passage = self._passage(request)
        (check,) = judge(self.encoder, [passage])
        yield Judged(check=check)
        (descriptor,) = yield from self._descriptors([passage], [check], bulk=False)

        def explained(lines: Lines, done: bool = False) -> Explained:
            return Explained(explanation=descriptor.explanation(lines[0], self.llm.name, done), done=done)

        yield explained([[""] * len(descriptor.prompt.branches)])
        yield explained((yield from self._write([descriptor.prompt], show=explained)), done=True)

    def check_rows(self, rows: Sequence[object], explain: bool = False) -> list[Check | Failure]:
        """A result for each row. Their explanations are written together, and give way to a reader's."""
        dated = self.encoder.card.dated
        parsed = [_passage_or_failure(row, dated) for row in rows]
        passages = [passage for passage in parsed if isinstance(passage, Passage)]
        checks = judge(self.encoder, passages)
        if explain:
            checks = [
                check.model_copy(update={"explanation": explanation})
                for check, explanation in zip(checks, _result(self._explanations(passages, checks)), strict=True)
            ]
        judged = iter(checks)
        return [next(judged) if isinstance(passage, Passage) else passage for passage in parsed]

    def rewrite(self, request: Request) -> Generator[Event, None, None]:
        (sentence,) = self.check(request.model_copy(update={"unit": "sentence"})).sentences
        yield from self._await_llm()
        (lines,) = yield from self._write([rewrite_prompt(sentence)])
        yield Reworded(rewrite=best_rewrite(sentence, lines, self._score_alone, self._embedder))

    def _passage(self, request: Request) -> Passage:
        return Passage.of(request, self.encoder.card.dated)

    def _explanations(self, passages: list[Passage], checks: list[Check]) -> Generator[Event, None, list[Explanation]]:
        descriptors = yield from self._descriptors(passages, checks, bulk=True)
        written = yield from self._write([descriptor.prompt for descriptor in descriptors], bulk=True)
        return [d.explanation(lines, self.llm.name, True) for d, lines in zip(descriptors, written, strict=True)]

    def _descriptors(
        self, passages: list[Passage], checks: list[Check], bulk: bool
    ) -> Generator[Event, None, list[Descriptor]]:
        yield from self._await_llm()
        budget = BUDGET_ON_GPU if self.provision.usable_gpu or self.settings.endpoint else BUDGET_ON_CPU
        descriptors = []
        for passage, check in zip(passages, checks, strict=True):
            speakers = find_speakers(passage.sentences)
            if passage.unit == "sentence":
                read = expand(passage, lambda: self._embedder, self.settings.tau)
            else:
                listed, answer = shortlist(check, speakers, budget), ""
                if listed.candidates:
                    ((answer,),) = yield from self._write([listed.prompt(passage)], bulk)
                read = [passage.sentences[index] for index in listed.kept(answer)]
            descriptors.append(Descriptor(passage, check, read, speakers))
        return descriptors

    def _await_llm(self) -> Generator[Event, None, None]:
        self.own_home()
        while self.provision.busy:
            yield Waiting(llm=self.llm.status())
            time.sleep(HEARTBEAT)
        if (status := self.llm.status()).state in ("missing", "failed"):
            raise LlmUnavailable(status.message)

    def _write(
        self, prompts: list[Prompt], bulk: bool = False, show: Callable[[Lines], Event] | None = None
    ) -> Generator[Event, None, Lines]:
        written: Lines = []
        with closing(self.llm.write(prompts, bulk)) as steps:
            for lines, done in steps:
                if done:
                    written = lines
                else:
                    yield show(lines) if lines and show else Waiting(llm=self.llm.status())
        return written

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(embedder_folder(self.provision.folder))

    def _score_alone(self, text: str) -> float:
        try:
            return self.check(Request(text=text, unit="sentence")).score
        except Unjudgeable:
            return 1


def _passage_or_failure(row: object, dated: bool) -> Passage | Failure:
    try:
        return Passage.of(parse(Request, row), dated)
    except PlumblineError as error:
        return Failure.of(error)


def _result(steps: Generator[object, None, _Result]) -> _Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: _Result = end.value
            return result
