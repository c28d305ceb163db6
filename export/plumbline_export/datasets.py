"""The labelled data in a folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator

from plumbline.errors import PlumblineError
from plumbline.text.labelled import Judged, Labelled, lower, read_judged, read_records, table_name
from plumbline.text.offices import Holder, read_holders
from plumbline.text.tables import TABLE_SUFFIXES

_Record = TypeVar("_Record", bound=BaseModel)

# Tables with a job of their own. Any other table in the folder holds the user's biased and neutral texts.
_RESERVED = {
    *("annolexical", "basil", "claimbuster", "newsmtsc", "officeholders"),
    *("fake-news", "iam", "pages", "poliinfo"),
}


class Claim(Labelled, frozen=True):
    label: Annotated[Literal["checkable", "other"], BeforeValidator(lower)]


class Mention(Labelled, frozen=True):
    """A sentence's sentiment towards the target between `start` and `end`."""

    label: Annotated[Literal["negative", "neutral", "positive"], BeforeValidator(lower)]
    start: int
    end: int


class Corpus:
    """The tables of one folder, or a single table. A table's name, without its endings, tells its job."""

    def __init__(self, folder: Path) -> None:
        if not folder.exists():
            raise PlumblineError(f"{folder} does not exist. Name the data with DATA=DIR.")
        self.folder = folder
        paths = folder.iterdir() if folder.is_dir() else [folder]
        self._tables = sorted(path for path in paths if path.suffix.lower() in TABLE_SUFFIXES)

    @property
    def names(self) -> list[str]:
        return sorted(set(map(table_name, self._tables)))

    def read(self, name: str, kind: type[_Record]) -> list[_Record]:
        return [row for path in self.files(name) for row in read_records(path, kind)]

    def judged(self, *names: str) -> list[Judged]:
        """Of the named tables, or else of all without a job of their own."""
        names = names or tuple(name for name in self.names if name not in _RESERVED)
        return [row for name in names for path in self.files(name) for row in read_judged(path)]

    def judged_with_stories(self) -> list[Judged]:
        return self.judged() + self.judged("basil")

    def holders(self) -> list[Holder]:
        return [holder for path in self.files("officeholders") for holder in read_holders(path)]

    def files(self, name: str) -> Iterator[Path]:
        return (path for path in self._tables if table_name(path) == name.lower())
