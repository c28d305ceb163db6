"""The features behind the API's operations. The server has one, and so has a client that finds no server."""

import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from importlib.metadata import version
from typing import Any, TypeVar

from plumbline import protocol
from plumbline.bias.analyst import Analyst
from plumbline.bias.calibration import calibrate
from plumbline.bias.request import Request
from plumbline.errors import Busy, PlumblineError
from plumbline.headlines.writing import subjects_of, write_headlines
from plumbline.library import shelf
from plumbline.library.comparison import clashes, related
from plumbline.library.index import Index, embed_stories
from plumbline.library.records import Inquiry, Page, Saved
from plumbline.library.store import Store
from plumbline.models.suite import Models
from plumbline.protocol import Batch, BatchBody, Call, StanceBatch, StanceBatchBody, Status, Stream
from plumbline.records import Asked, Progress, Verdict, outcome, parse_row
from plumbline.settings import Settings
from plumbline.stance.judging import judge_rows, judge_text
from plumbline.stance.records import StanceRequest

_Asked = TypeVar("_Asked", bound=Asked)
_Answer = TypeVar("_Answer")


class Core:
    def __init__(self, settings: Settings) -> None:
        self.models = models = Models(settings)
        self.analyst = analyst = Analyst(models)
        self._store = store = Store(settings.home)
        self._index = index = Index(models, store)
        self._inquiring = threading.Lock()
        self._work: dict[object, Callable[[Any], Any]] = {
            protocol.STATUS: self._status,
            protocol.CHECK: lambda asked: analyst.check(asked, asked.explain),
            protocol.CHECK_BATCH: self._check_rows,
            protocol.EXPLAIN: analyst.explain,
            protocol.REWRITE: analyst.rewrite,
            protocol.CALIBRATE: lambda asked: calibrate(models, asked.rows),
            protocol.STANCE: lambda asked: judge_text(models, asked),
            protocol.STANCE_BATCH: self._stance_rows,
            protocol.SUBJECTS: subjects_of,
            protocol.HEADLINES: lambda asked: write_headlines(models, asked, analyst.headline_score),
            protocol.LIBRARY_ADD: lambda asked: shelf.add_articles(store, asked.articles),
            protocol.LIBRARY_LIST: store.search,
            protocol.LIBRARY_GET: lambda asked: shelf.get_articles(store, asked.ids),
            protocol.LIBRARY_REMOVE: lambda asked: shelf.remove_articles(store, asked.ids),
            protocol.LIBRARY_INDEX: self._index_stories,
            protocol.RELATED: lambda asked: related(models, store, index, asked, self._verdict_on),
            protocol.CLASHES: lambda asked: clashes(models, store, asked),
            protocol.CONTROVERSIES: self._controversies,
        }

    def call(self, call: Call[_Asked, _Answer], asked: _Asked, wanted: Callable[[], bool] = lambda: True) -> _Answer:
        """Long work stops when its answer is no longer `wanted`."""
        result = self._work[call](asked.within_limits())
        answer: _Answer = outcome(result, wanted) if isinstance(result, Generator) else result
        return answer

    def stream(self, stream: Stream[_Asked, _Answer], asked: _Asked) -> Generator[_Answer, None, None]:
        events: Generator[_Answer, None, None] = self._work[stream](asked.within_limits())
        return events

    def warm_up(self) -> None:
        """Opens the library's index, if there is a library, so that a reader's first look-up is quick."""
        if self._store.path.exists():
            # The threads that embed are gone if the server stops meanwhile.
            with suppress(PlumblineError, RuntimeError):
                outcome(self.stream(protocol.RELATED, Page(text="Nothing is to be found.")))

    def close(self) -> None:
        self._index.close()
        self.models.close()

    def _status(self, _: object) -> Status:
        encoder, llm = self.models.encoder, self.models.llm
        return Status(
            version=version("plumbline"),
            encoder=encoder.card.name,
            encoder_device=encoder.device,
            llm=llm.status(),
            tokens_written=llm.tokens_written,
            seconds_writing=llm.seconds_writing,
            fingerprint=self.models.settings.fingerprint,
        )

    def _stance_rows(self, asked: StanceBatchBody) -> StanceBatch:
        return StanceBatch(results=judge_rows(self.models, [parse_row(StanceRequest, row) for row in asked.rows]))

    def _index_stories(self, _: object) -> Generator[Progress, None, None]:
        yield from embed_stories(self.models, self._store)
        yield Progress(step="Done", done=1, total=1)

    def _verdict_on(self, article: Saved) -> Verdict:
        request = Request(text=article.text, title=article.title, unit="article")
        return Verdict.scored(outcome(self.analyst.check(request)).score)

    def _controversies(self, inquiry: Inquiry) -> Generator[object, None, None]:
        # scikit-learn takes a second to import.
        from plumbline.library.controversies import find_controversies

        if not self._inquiring.acquire(blocking=False):
            raise Busy("Controversies are being sought already, which takes much memory. Try again when that is done.")
        try:
            yield from find_controversies(self.models, self._store, inquiry)
        finally:
            self._inquiring.release()

    def _check_rows(self, asked: BatchBody) -> Generator[object, None, Batch]:
        return Batch(results=(yield from self.analyst.check_rows(asked.requests, asked.explain)))
