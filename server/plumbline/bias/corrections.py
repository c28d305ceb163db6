"""The verdicts that a reader marked as wrong."""

from datetime import date
from pathlib import Path

from pydantic import BaseModel, Field

from plumbline import storage
from plumbline.bias.request import Unit
from plumbline.records import MOST_CHARACTERS, Label

_SCHEMA = ["CREATE TABLE IF NOT EXISTS corrections (text PRIMARY KEY, label, unit, day)"]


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
        with storage.database(self._path, _SCHEMA) as database:
            row = (correction.text, correction.label, correction.unit, date.today().isoformat())
            database.execute("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?)", row)

    def as_json_lines(self) -> str:
        with storage.database(self._path, _SCHEMA) as database:
            rows = database.execute("SELECT text, label, unit FROM corrections ORDER BY rowid").fetchall()
        return "".join(
            Correction(text=text, label=label, unit=unit).model_dump_json() + "\n" for text, label, unit in rows
        )
