"""Small records on disk. Each states its format's version, and is replaced whole or not at all."""

import os
import tempfile
from pathlib import Path
from typing import Literal, TypeVar

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, ValidationError

from plumbline.errors import StorageFailed, explain_invalid


class Stored(BaseModel, frozen=True):
    format: Literal[1] = 1


_Record = TypeVar("_Record", bound=Stored)


def load(path: Path, kind: type[_Record]) -> _Record | None:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StorageFailed(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("format",):
            raise StorageFailed(f"{path} was written by a newer Plumbline. Upgrade to open it.") from error
        raise StorageFailed(f"{path} is damaged: {explain_invalid(error)}") from error


def save(path: Path, record: Stored, private: bool = True) -> None:
    """A private file is readable by its owner alone from its first byte on."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600 if private else 0o644)
            with draft.open("w", encoding="utf-8") as file:
                file.write(record.model_dump_json(indent=1) + "\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise StorageFailed(f"Cannot write {path}: {error.strerror}.") from error


def own(home: Path) -> BaseFileLock:
    """Takes the home folder, and with it the LLM, for this process. The system lets go of it if the process dies."""
    lock = FileLock(home / "lock", thread_local=False)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout as error:
        raise StorageFailed(
            f"Another Plumbline is using {home}. Stop it, or set PLUMBLINE_HOME to another folder."
        ) from error
    except OSError as error:
        raise StorageFailed(f"Cannot use {home}: {error.strerror}.") from error
    return lock
