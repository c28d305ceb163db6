"""What a command's arguments stand for: a text, a file, an address, or the rows of a table."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from plumbline.errors import PlumblineError
from plumbline.records import Failure
from plumbline.text import files, tables


def read_source(source: str) -> files.Document:
    if source == "-":
        return files.read_bytes(sys.stdin.buffer.read(files.LARGEST_FILE + 1))
    if re.fullmatch(r"https?://\S+", source, re.IGNORECASE):
        return files.read_url(source)
    # Unlike Path.exists, this takes a text that is too long for a file's name.
    if os.path.exists(source) or re.search(r"\.(?:txt|md|x?html?)$", source, re.IGNORECASE):  # noqa: PTH110
        if source.lower().endswith(tables.TABLE_SUFFIXES):
            raise PlumblineError(f"{source} is a table. Check its rows with --batch.")
        return files.read_file(Path(source))
    return files.Document(source)


def batch_rows(batch: str, columns: Sequence[str], **fixed: object) -> Iterator[dict[str, Any] | Failure]:
    for row in tables.read_json_lines(sys.stdin.buffer) if batch == "-" else tables.read_table(Path(batch)):
        if row.problem:
            yield Failure(error=f"Row {row.number}: {row.problem}", code=PlumblineError.code)
        else:
            yield {name: row.cells[name] for name in columns if name in row.cells} | fixed
