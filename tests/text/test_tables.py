import csv
import gzip
import io
import json

import openpyxl
import pytest

from plumbline.errors import PlumblineError
from plumbline.text.tables import read_table

ROWS = [["He said “no”, twice; café talks failed.", "biased"], ['A 12" pipe\nburst.', "neutral"]]
EXPECTED = [{"text": text, "label": label} for text, label in ROWS]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_as_people_save_it(tmp_path, delimiter, encoding):
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=delimiter).writerows([["My data"], [], ["Text", " LABEL"], ROWS[0], ["", ""], ROWS[1]])
    (tmp_path / "rows.csv").write_bytes(sheet.getvalue().encode(encoding))
    assert [row.cells for row in read_table(tmp_path / "rows.csv")] == EXPECTED


def test_a_workbook_and_gzipped_json_lines(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My data"], ["Text", "Label"], *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "rows.xlsx")
    (tmp_path / "rows.jsonl.gz").write_bytes(gzip.compress("\n\n".join(map(json.dumps, EXPECTED)).encode()))
    for name in ("rows.xlsx", "rows.jsonl.gz"):
        assert [row.cells for row in read_table(tmp_path / name)] == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"sentence,label\nx,y", 'No column is named "text"'),
        ("a.xlsx", b"no", "workbook"),
        ("a.gz", b"no", "Cannot"),
    ],
)
def test_an_unreadable_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PlumblineError, match=message):
        list(read_table(tmp_path / name))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_as_windows_redirects_them(tmp_path, encoding):
    (tmp_path / "a.jsonl").write_bytes('{"Text": "café"}\r\n\r\n{"text": "b"}\r\n'.encode(encoding))
    assert [(row.number, row.cells["text"]) for row in read_table(tmp_path / "a.jsonl")] == [(1, "café"), (3, "b")]
