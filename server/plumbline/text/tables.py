"""Reading rows from JSON Lines (also gzipped), CSV, TSV and xlsx, as people save them."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from plumbline.errors import PlumblineError
from plumbline.text.files import decode

TABLE_SUFFIXES = (".jsonl", ".ndjson", ".gz", ".csv", ".tsv", ".xlsx")
_DELIMITERS = ",\t;|"
# A title, a date or a note may stand above the header.
_HEADER_WITHIN = 20

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Row:
    # Counted from 1, as the user's editor or spreadsheet does.
    number: int
    # Column names are lower-case, and empty cells are left out.
    cells: dict[str, Any]
    # Why the row could not be read, if so.
    problem: str | None = None


def read_table(path: Path, required: str = "text") -> Iterator[Row]:
    """The rows that are not blank. In a sheet, the header is the first row that has the `required` column."""
    name = path.name.lower()
    try:
        with gzip.open(path) if name.endswith(".gz") else path.open("rb") as file:
            if name.endswith(".xlsx"):
                yield from _read_workbook(path, required)
            elif name.removesuffix(".gz").endswith((".csv", ".tsv", ".txt")):
                yield from _read_delimited(decode(file.read()), required)
            else:
                yield from read_json_lines(file)
    except (OSError, EOFError, zlib.error) as error:
        raise PlumblineError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def read_json_lines(file: IO[bytes] | gzip.GzipFile) -> Iterator[Row]:
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    # PowerShell writes redirected output as UTF-16.
    encoding = json.detect_encoding(buffered.peek(4)[:4])
    for number, line in enumerate(io.TextIOWrapper(buffered, encoding, "backslashreplace", newline="\n"), 1):
        if not line.strip():
            continue
        try:
            cells = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            yield Row(number, {}, "It is not valid JSON in UTF-8 or UTF-16.")
        else:
            yield _row(number, cells.items()) if isinstance(cells, dict) else Row(number, {}, "It is not an object.")


def _read_workbook(path: Path, required: str) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names]
    except CalamineError as error:
        raise PlumblineError(f"Cannot read {path} as a workbook: {error}.") from error
    for sheet in sheets:
        if any(_is_header(cells, required) for cells in sheet[:_HEADER_WITHIN]):
            return _under_header(sheet, required)
    raise _no_header(required)


def _read_delimited(text: str, required: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    top = list(islice(lines, _HEADER_WITHIN))
    for line in top:
        for delimiter in _DELIMITERS:
            header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if _is_header(header, required):
                # With one column nothing is separated, and a comma belongs to the sentence.
                reader = csv.reader(
                    chain(top, lines), delimiter=delimiter if len(header) > 1 else "\x1f", skipinitialspace=True
                )
                return _under_header(reader, required)
    raise _no_header(required)


def _under_header(table: Iterable[Sequence[object]], required: str) -> Iterator[Row]:
    header: Sequence[object] = ()
    for number, cells in enumerate(table, 1):
        if not header:
            header = cells if _is_header(cells, required) else ()
        elif any(str(cell).strip() for cell in cells[len(header) :]):
            yield Row(
                number, {}, "It has more cells than the header; put quotes around a text that holds the separator."
            )
        elif any(str(cell).strip() for cell in cells):
            yield _row(number, zip(header, cells, strict=False))


def _column(name: object) -> str:
    return str(name).strip().lower()


def _is_header(cells: Sequence[object], required: str) -> bool:
    return required in map(_column, cells)


def _row(number: int, cells: Iterable[tuple[object, Any]]) -> Row:
    return Row(number, {_column(name): cell for name, cell in cells if cell is not None and cell != ""})


def _no_header(required: str) -> PlumblineError:
    return PlumblineError(f'No column is named "{required}" in the first {_HEADER_WITHIN} rows.')
