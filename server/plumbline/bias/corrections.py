"""The verdicts that a reader marked as wrong."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from pydantic import BaseModel, Field

from plumbline.bias.request import MOST_CHARACTERS, Unit
from plumbline.bias.results import Label
from plumbline.errors import StorageFailed

_VERSION = 1


class Correction(BaseModel, frozen=True):
    """One row of a table that `make train` reads."""

    text: str = Field(min_length=1, max_length=MOST_CHARACTERS)
    label: Label
    unit: Unit = "sentence"


class Corrections:
    def __init__(self, home: Path) -> None:
        self._path = home / "corrections.sqlite"

    def add(self, correction: Correction) -> None:
        """A later correction of the same text replaces the earlier."""
        with self._database() as database:
            row = (correction.text, correction.label, correction.unit, date.today().isoformat())
            database.execute("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?)", row)

    def as_json_lines(self) -> str:
        with self._database() as database:
            rows = database.execute("SELECT text, label, unit FROM corrections ORDER BY rowid").fetchall()
        return "".join(
            Correction(text=text, label=label, unit=unit).model_dump_json() + "\n" for text, label, unit in rows
        )

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(0o600)
            with closing(sqlite3.connect(self._path)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > _VERSION:
                    raise StorageFailed(f"{self._path} was written by a newer Plumbline. Upgrade to open it.")
                if not version:
                    database.execute("CREATE TABLE IF NOT EXISTS corrections (text PRIMARY KEY, label, unit, day)")
                    database.execute(f"PRAGMA user_version = {_VERSION}")
                yield database
        except (sqlite3.Error, OSError) as error:
            raise StorageFailed(f"Cannot use {self._path}: {error}.") from error
