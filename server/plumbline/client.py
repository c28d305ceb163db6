"""The Python API."""

import datetime
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Self, TypedDict, TypeVar, Unpack

from plumbline import protocol
from plumbline.bias.request import Method, Request, Selection, Unit
from plumbline.bias.results import Calibrated, Check, Event, Fit, Reworded, Rewrite
from plumbline.errors import parse
from plumbline.headlines.records import Article, HeadlineRequest, Headlines, Ranker
from plumbline.library_client import Library
from plumbline.protocol import BatchBody, CalibrateBody, CheckBody, StanceBatchBody, Status
from plumbline.records import MOST_CHARACTERS, Asked, Failure, Reporter, last_event, parse_row
from plumbline.remote import Remote
from plumbline.settings import load_settings
from plumbline.stance.records import Stance, StanceRequest, Stances

if TYPE_CHECKING:
    from plumbline.core import Core

_Asked = TypeVar("_Asked", bound=Asked)
_Answer = TypeVar("_Answer")
Rows = Iterable[Mapping[str, object] | Failure]
# Rows that are judged together, and that the LLM writes about together.
_PORTION, _WRITTEN_PORTION = 256, 8


class Options(TypedDict, total=False):
    title: str | None
    before: str | None
    after: str | None
    selection: Selection | None
    unit: Unit | None
    date: datetime.date | str | None
    method: Method | None


class Plumbline:
    """Goes through the running server if there is one, and otherwise works in this process.

    Keyword arguments override the settings: `Plumbline(home="…", llm="model.gguf")`.
    """

    def __init__(self, **settings: object) -> None:
        self.settings = load_settings(**settings)
        self._worker: Remote | Core = Remote.find(self.settings) or self._in_process()
        self.library = Library(self.settings, self._worker)

    @property
    def server_port(self) -> int | None:
        """The port of the server that does the work; None in this process."""
        return self._worker.port if isinstance(self._worker, Remote) else None

    def check(self, text: str, explain: bool = False, **options: Unpack[Options]) -> Check:
        return self._worker.call(protocol.CHECK, parse(CheckBody, {"text": text, "explain": explain, **options}))

    def explain(self, text: str, **options: Unpack[Options]) -> Generator[Event, None, None]:
        """The verdict, then the explanation as it is written. Closing the generator cancels it."""
        return self._worker.stream(protocol.EXPLAIN, parse(Request, {"text": text, **options}))

    def check_rows(self, rows: Rows, explain: bool = False) -> Iterator[Check | Failure]:
        """A result for each row, in order and in constant memory. A row holds `text` and any of `Options`."""

        def check(requests: list[Request]) -> list[Check | Failure]:
            return self._worker.call(protocol.CHECK_BATCH, BatchBody(rows=requests, explain=explain)).results

        return _in_portions(Request, rows, check, slow=lambda request: request.needs_llm(explain))

    def rewrite(self, sentence: str) -> Rewrite:
        return last_event(Reworded, self._worker.stream(protocol.REWRITE, parse(Request, {"text": sentence}))).rewrite

    def stance(self, topic: str | None, text: str) -> Stances:
        """Each sentence's stance on a proposition; without one, only whether it can be fact-checked."""
        return self._worker.call(protocol.STANCE, parse(StanceRequest, {"topic": topic, "text": text}))

    def stance_rows(self, rows: Rows) -> Iterator[Stance | Failure]:
        """A result for each row, in order. A row holds `topic`, and one sentence as `text`."""

        def judge(requests: list[StanceRequest]) -> list[Stance | Failure]:
            return self._worker.call(protocol.STANCE_BATCH, StanceBatchBody(rows=requests)).results

        return _in_portions(StanceRequest, rows, judge, slow=lambda _: False)

    def subjects(self, text: str, title: str | None = None) -> list[str]:
        return self._worker.call(protocol.SUBJECTS, parse(Article, {"text": text, "title": title})).subjects

    def headlines(
        self, text: str, about: str | None = None, title: str | None = None, ranker: Ranker | None = None
    ) -> Headlines:
        fields = {"text": text, "about": about, "title": title} | ({"ranker": ranker} if ranker else {})
        return self._worker.call(protocol.HEADLINES, parse(HeadlineRequest, fields))

    def calibrate(self, rows: Iterable[Mapping[str, object]], report: Reporter | None = None) -> Fit:
        """Refits the combined verdict for the LLM in use. A row holds `text`, `label` and any of `Options`."""
        asked = parse(CalibrateBody, {"rows": list(rows)})
        return last_event(Calibrated, self._worker.stream(protocol.CALIBRATE, asked), report).fit

    def status(self) -> Status:
        return self._worker.call(protocol.STATUS, Asked())

    def close(self) -> None:
        self._worker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _in_process(self) -> "Core":
        from plumbline.core import Core

        return Core(self.settings)


def _in_portions(
    kind: type[_Asked], rows: Rows, work: Callable[[list[_Asked]], list[_Answer]], slow: Callable[[_Asked], bool]
) -> Iterator[_Answer | Failure]:
    def results(portion: list[_Asked | Failure]) -> Iterator[_Answer | Failure]:
        answers = iter(work([row for row in portion if not isinstance(row, Failure)]))
        return (row if isinstance(row, Failure) else next(answers) for row in portion)

    portion: list[_Asked | Failure] = []
    characters = written = 0
    for row in rows:
        portion.append(asked := parse_row(kind, row))
        if not isinstance(asked, Failure):
            characters, written = characters + asked.characters, written + slow(asked)
        if len(portion) == _PORTION or written == _WRITTEN_PORTION or characters > MOST_CHARACTERS // 4:
            yield from results(portion)
            portion, characters, written = [], 0, 0
    if portion:
        yield from results(portion)
