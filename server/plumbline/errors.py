"""Failures that a user can act on. Each message is a sentence or two that says what to do."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

_Record = TypeVar("_Record", bound=BaseModel)


class PlumblineError(Exception):
    """Bad input or a bad setting. `code` lets a client react without parsing the message."""

    code = "bad_input"


class Unjudgeable(PlumblineError):
    """A text that gets no verdict, because any verdict would be a guess."""

    code = "unjudgeable"


class TooLarge(PlumblineError):
    code = "too_large"


class LlmUnavailable(PlumblineError):
    code = "llm_unavailable"


class Busy(PlumblineError):
    code = "busy"


class NotPaired(PlumblineError):
    code = "not_paired"


class Forbidden(PlumblineError):
    code = "forbidden"


class StorageFailed(PlumblineError):
    code = "storage_failed"


def explain_invalid(error: ValidationError) -> str:
    """The first fault that pydantic found, as one sentence."""
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    if first["type"] == "missing":
        return f'"{field}" is missing.'
    reason = first["msg"].removeprefix("Value error, ")
    return f'"{field}": {reason}.' if field else f"{reason}."


def parse(kind: type[_Record], fields: object) -> _Record:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise PlumblineError(explain_invalid(error)) from error


def error_of(code: str, message: str) -> PlumblineError:
    """The error that a server reported."""
    return next((kind for kind in PlumblineError.__subclasses__() if kind.code == code), PlumblineError)(message)
