import csv
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from commands import run
from faults import eventually
from plumbline import Plumbline, PlumblineError
from plumbline.cli.main import main
from plumbline.library.store import Store
from texts import CASINO_ARTICLE, FACTS, PLAIN_ARTICLE, divided_press

PAGE = f"""<html><title>Toll approved</title><link rel="canonical" href="https://www.post.test/toll">
<article>{"".join(f"<p>{fact}</p>" for fact in FACTS)}</article></html>"""


def test_a_folder_of_pages_texts_and_tables_is_added_once(library, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "page.html").write_text(PAGE)
    (tmp_path / "in" / "café.txt").write_text(CASINO_ARTICLE, "utf-16")
    (tmp_path / "in" / "rows.csv").write_text(f"My list\n\nOutlet;TEXT;Date\nHerald;{FACTS[3]};3 May 2024\n")
    assert library.add(tmp_path / "in").added == 3
    entries = library.search().articles
    assert [(e.outlet, e.title, e.date and e.date.isoformat()) for e in entries] == [
        ("Herald", None, "2024-05-03"),
        ("post.test", "Toll approved", None),
        ("unknown", None, None),
    ]
    again = library.add(tmp_path / "in")
    assert (again.added, again.known, library.search().articles) == (0, 3, entries)


def test_a_spreadsheets_day_number_and_a_non_breaking_space_read_as_usual(library):
    library.add_articles([{"text": FACTS[0], "outlet": "Harbour\xa0Herald ", "date": 45457}])
    assert [(entry.outlet, str(entry.date)) for entry in library.search().articles] == [
        ("Harbour Herald", "2024-06-14")
    ]


def test_a_bad_row_or_file_is_named_and_the_rest_is_added(stocked_home, tmp_path):
    (tmp_path / "rows.csv").write_text(f"text,date\n{FACTS[1]},01/02/2024\n{FACTS[2]},2024-02-01\n")
    arguments = ["library", "add", tmp_path / "rows.csv", tmp_path / "gone.txt", "--home", stocked_home()]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert (result.exit_code, result.stdout) == (1, "Added 1; 0 already there; 2 not added.\n")
    assert "rows.csv, row 2:" in result.stderr
    assert "gone.txt: No such file" in result.stderr


def test_list_search_remove_and_export_beside_a_running_server(start_server, tmp_path):
    home = start_server().home
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(article) + "\n" for article in divided_press()))

    def library(*arguments):
        return run(main, "library", *arguments, "--home", home)

    library("add", tmp_path / "a.jsonl")
    assert json.loads(library("search", "Teacher", "strikes", "--json"))["total"] == 6
    library("remove", 7, 8)
    assert len(library("list").splitlines()) == len(library("export").splitlines()) == 10
    with Plumbline(home=home) as plumbline, pytest.raises(PlumblineError, match="no article 7"):
        plumbline.library.remove(1, 7)
    assert json.loads(library("list", "--json"))["total"] == 10


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_an_export_can_be_added_again(library, stocked_home, tmp_path, name):
    library.add_articles([*divided_press(), {"text": f"“{PLAIN_ARTICLE}”\r\n\u2028end", "date": "2024-05-03"}])
    library.export(tmp_path / name)
    with Plumbline(home=stocked_home()) as other:
        other.library.add(tmp_path / name)
        assert other.library.get(*range(1, 14)) == library.get(*range(1, 14))


def test_a_sheet_gets_no_formula(library, tmp_path):
    library.add_articles([{"text": "=HYPERLINK(1)", "title": "@SUM(1)", "outlet": "-2+3"}])
    library.export(tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row[column] for column in ("text", "title", "outlet")] == ["'=HYPERLINK(1)", "'@SUM(1)", "'-2+3"]
    assert library.add(tmp_path / "out.csv").added == 0


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(['"', "*", "NEAR(", "OR", "title:", "-", "^", "\0", ")", " "])).map("".join))
def test_a_query_stays_text(library, noise):
    library.add_articles([{"text": FACTS[3]}])
    assert library.search(f"{noise} volcano").total == 0


def test_a_killed_import_keeps_what_it_added_and_can_go_on(library, tmp_path):
    rows = tmp_path / "many.jsonl"
    rows.write_text("".join(json.dumps({"text": f"{PLAIN_ARTICLE} Number {n}."}) + "\n" for n in range(8000)))
    with subprocess.Popen(
        [sys.executable, "-m", "plumbline", "library", "add", rows, "--home", library.home]
    ) as adding:
        seen = eventually(lambda: library.search().total, 60)
        adding.kill()
    assert seen <= (kept := library.search().total) < 8000
    assert (library.add(rows).known, library.search("number").total) == (kept, 8000)


def test_format_1_opens_and_a_later_one_is_left_alone(home):
    Store(home).ids()
    with closing(sqlite3.connect(home / "library.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(PlumblineError, match="newer Plumbline"):
        Store(home).ids()
