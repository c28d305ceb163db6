"""Files and databases. Each states its format's version, and changes whole or not at all."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Literal, TypeVar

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
    with replacing(path, private) as file:
        file.write(record.model_dump_json(indent=1) + "\n")


@contextmanager
def replacing(path: Path, private: bool = True, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """A private file is readable by its owner alone from its first byte on."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600 if private else 0o644)
            with draft.open("w", encoding=encoding, newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise StorageFailed(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def database(path: Path, schema: Sequence[str]) -> Iterator[sqlite3.Connection]:
    """One transaction on a private SQLite file. `schema` has the script that leads to each version of its format."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            if _version(connection) != len(schema):
                with FileLock(f"{path}.lock"):
                    _migrate(path, connection, schema)
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            connection.row_factory = sqlite3.Row
            with connection:
                yield connection
    except (sqlite3.Error, OSError) as error:
        raise StorageFailed(f"Cannot use {path}: {error}.") from error


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _migrate(path: Path, connection: sqlite3.Connection, schema: Sequence[str]) -> None:
    if (found := _version(connection)) > len(schema):
        raise StorageFailed(f"{path} was written by a newer Plumbline. Upgrade to open it.")
    for version, script in enumerate(schema[found:], found + 1):
        # With a write-ahead log, readers do not wait for a writer.
        connection.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {script}; PRAGMA user_version = {version}; COMMIT")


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
