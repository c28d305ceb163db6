"""The Python API."""

import datetime
from collections.abc import Generator, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

from plumbline.bias.request import MOST_CHARACTERS, Method, Request, Selection, Unit
from plumbline.bias.results import Check, Event, Failure, Reworded, Rewrite, Status, with_explanation
from plumbline.errors import LlmUnavailable, PlumblineError, parse
from plumbline.remote import Remote
from plumbline.settings import load_settings

if TYPE_CHECKING:
    from plumbline.bias.analyst import Analyst

# Rows that are judged, or explained, together.
_PORTION, _EXPLAINED_PORTION = 256, 8


class Options(TypedDict, total=False):
    title: str | None
    before: str | None
    after: str | None
    selection: Selection | None
    unit: Unit | None
    date: datetime.date | str | None
    method: Method


class Plumbline:
    """Goes through the running server if there is one, and otherwise works in this process.

    Keyword arguments override the settings: `Plumbline(home="…", llm="model.gguf")`.
    """

    def __init__(self, **settings: object) -> None:
        self.settings = load_settings(**settings)
        self._worker: Remote | Analyst = Remote.find(self.settings) or self._in_process()

    @property
    def server_port(self) -> int | None:
        """The port of the server that does the work; None in this process."""
        return self._worker.port if isinstance(self._worker, Remote) else None

    def check(self, text: str, explain: bool = False, **options: Unpack[Options]) -> Check:
        request = parse(Request, {"text": text, **options})
        return with_explanation(self._worker.explain(request)) if explain else self._worker.check(request)

    def explain(self, text: str, **options: Unpack[Options]) -> Generator[Event, None, None]:
        """The verdict, then the explanation as it is written. Closing the generator cancels it."""
        return self._worker.explain(parse(Request, {"text": text, **options}))

    def check_rows(
        self, rows: Iterable[Mapping[str, object] | Failure], explain: bool = False
    ) -> Iterator[Check | Failure]:
        """A result for each row, in order and in constant memory. A row holds `text` and any of `Options`."""
        for portion in _portions(map(_request, rows), _EXPLAINED_PORTION if explain else _PORTION):
            results = iter(self._worker.check_rows([row for row in portion if isinstance(row, Request)], explain))
            yield from (next(results) if isinstance(row, Request) else row for row in portion)

    def rewrite(self, sentence: str) -> Rewrite:
        for event in self._worker.rewrite(parse(Request, {"text": sentence})):
            if isinstance(event, Reworded):
                return event.rewrite
        raise LlmUnavailable("The rewrite broke off. Try again.")

    def status(self) -> Status:
        return self._worker.status()

    def close(self) -> None:
        self._worker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _in_process(self) -> "Analyst":
        from plumbline.bias.analyst import Analyst

        return Analyst(self.settings)


def _request(row: Mapping[str, object] | Failure) -> Request | Failure:
    try:
        return row if isinstance(row, Failure) else parse(Request, row).within_limits()
    except PlumblineError as error:
        return Failure.of(error)


def _portions(rows: Iterable[Request | Failure], most: int) -> Iterator[list[Request | Failure]]:
    portion: list[Request | Failure] = []
    characters = 0
    for row in rows:
        portion.append(row)
        characters += row.characters if isinstance(row, Request) else 0
        if len(portion) == most or characters > MOST_CHARACTERS // 4:
            yield portion
            portion, characters = [], 0
    if portion:
        yield portion
