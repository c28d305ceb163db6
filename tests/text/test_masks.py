import json
from datetime import date

import pytest

from plumbline.errors import PlumblineError
from plumbline.text.dates import parse_date
from plumbline.text.masks import Entity, EntityMask, Masked
from plumbline.text.offices import Offices, read_holders
from plumbline.text.spans import Span

TABLE = """Name;Office;Start;End
Ada Stone;Senator;2001-01-03;2009-01-03
Ada Stone;President;20 January 2009;2017-01-20
Bo Reed;President;2017-01-20;2021-01-20
"""
TEXT = "Stone met Kim in Oslo."
ENTITIES = [Entity(Span(0, 5), "PER"), Entity(Span(10, 13), "PER"), Entity(Span(17, 21), "LOC")]


@pytest.fixture
def offices(tmp_path):
    (tmp_path / "holders.csv").write_text(TABLE)
    return Offices(read_holders(tmp_path / "holders.csv"))


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        ("delete", " met  in ."),
        ("tags", "PER met PER in LOC."),
        ("office", "PRESIDENT met Kim in Oslo."),
        ("office+delete", "PRESIDENT met  in ."),
        ("office+tags", "PRESIDENT met PER in LOC."),
    ],
)
def test_each_input_of_the_paper(offices, kind, shown):
    masked = Masked(TEXT, EntityMask(kind, lambda _: ENTITIES, offices), date(2012, 1, 1))
    assert masked.text == shown
    start = shown.index("met")
    assert masked.to_source(Span(start, start + 3)).of(TEXT) == "met"


def test_the_office_is_the_one_held_at_the_texts_date(offices):
    assert [offices.office("Ada Stone", date(year, 6, 1)) for year in (1999, 2005, 2012)] == [
        None,
        "Senator",
        "President",
    ]


def test_wikidata_gives_the_position_held_or_else_the_occupation(tmp_path):
    def claim(item):
        return [{"mainsnak": {"datavalue": {"value": {"id": item}}}}]

    people = {"Ada Stone": {"P39": claim("Q11696"), "P106": claim("Q82955")}, "Cy Lark": {"P106": claim("Q33999")}}
    rows = [{"labels": {"en": {"value": name}}, "claims": claims} for name, claims in people.items()]
    (tmp_path / "people.jsonl").write_text("\n".join(map(json.dumps, rows)))
    offices = Offices(read_holders(tmp_path / "people.jsonl"))
    assert [offices.office(name, date(2020, 1, 1)) for name in people] == ["Q11696", "Q33999"]


def test_an_ambiguous_date_is_named_with_its_row(tmp_path):
    assert parse_date("13/02/2024") == parse_date("Feb 13, 2024") == date(2024, 2, 13)
    (tmp_path / "holders.csv").write_text(TABLE.replace("2001-01-03", "01/03/2001"))
    with pytest.raises(PlumblineError, match=r"row 2.*day or month first"):
        read_holders(tmp_path / "holders.csv")
