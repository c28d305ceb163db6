"""Records in and out of HTTP bodies."""

import logging
import time
import traceback
from collections.abc import Generator, Iterator
from typing import TypeVar

from flask import Response, request
from pydantic import BaseModel, ValidationError

from plumbline.errors import PlumblineError, explain_invalid
from plumbline.records import Failed, Failure

_Record = TypeVar("_Record", bound=BaseModel)
_REPEAT = 1.0  # seconds


def body(kind: type[_Record]) -> _Record:
    try:
        return kind.model_validate_json(request.get_data())
    except ValidationError as error:
        raise PlumblineError(explain_invalid(error)) from error


def answer(record: BaseModel) -> Response:
    return Response(record.model_dump_json(), mimetype="application/json")


def failure_of(error: Exception) -> Failure:
    if isinstance(error, PlumblineError):
        return Failure.of(error)
    # An error's own message may hold page text, which no log may.
    logging.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return Failure(error="Plumbline met a fault of its own. Its terminal has details.", code="internal")


def stream(events: Generator[BaseModel, None, None]) -> Response:
    """An event a line. The first is awaited here, so that a bad request gets its own status code."""
    first = next(events)
    response = Response(_lines(first, events), mimetype="application/x-ndjson")
    response.call_on_close(events.close)
    return response


def _lines(first: BaseModel, events: Iterator[BaseModel]) -> Iterator[str]:
    yield first.model_dump_json() + "\n"
    previous, sent = first, time.monotonic()
    try:
        for event in events:
            # Only a write notices that the client has left, so an unchanged event is still repeated now and then.
            if event != previous or time.monotonic() - sent > _REPEAT:
                previous, sent = event, time.monotonic()
                yield event.model_dump_json() + "\n"
    except Exception as error:
        yield Failed(**dict(failure_of(error))).model_dump_json() + "\n"
