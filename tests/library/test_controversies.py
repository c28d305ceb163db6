import json
import shutil

import pytest

from commands import run
from plumbline import Plumbline, PlumblineError
from plumbline.cli.main import main
from plumbline.models.onnx import OnnxModel
from texts import CASINO_ARTICLE, PLAIN_ARTICLE, divided_press

PRAISING, BLAMING = ({f"Paper {number}" for number in numbers} for numbers in (range(3), range(3, 6)))


@pytest.mark.parametrize("variant", ["opinion", "paper"])
def test_a_divided_press_gives_its_two_sides(library, variant):
    library.add_articles(divided_press())
    result = library.controversies("Eastmere", variant, threshold=0.5)
    assert (result.articles, result.outlets) == (12, 6)
    assert result.controversies
    for controversy in result.controversies:
        assert {voice.outlet for voice in controversy.for_} <= PRAISING
        assert {voice.outlet for voice in controversy.against} <= BLAMING
        assert controversy.balance >= 0.5


def test_copies_and_aggregators_are_left_out_and_the_list_can_be_edited(library):
    press = divided_press()
    copies = [
        press[0] | {"outlet": "Echo", "title": None},
        {"text": "Eastmere is nice.", "url": "https://uk.yahoo.com/a"},
    ]
    library.add_articles(press + copies)
    result = library.controversies("Eastmere")
    assert (result.found, result.articles, result.providers) == (14, 12, ["Paper 0"])
    (library.home / "aggregators.txt").write_text("PAPER 1\nhttps://www.paper2.test/\n")
    assert library.controversies("Eastmere").articles == 9


def test_a_second_run_asks_no_model(library, monkeypatch):
    library.add_articles(divided_press())
    first = library.controversies("Eastmere")
    monkeypatch.delattr(OnnxModel, "run")
    assert library.controversies("Eastmere") == first


@pytest.mark.parametrize(
    "text", ["Toll.", PLAIN_ARTICLE, "The disgraceful toll is a shameless grab by a corrupt mayor."]
)
def test_too_little_to_go_on_gives_an_empty_report(library, tmp_path, text):
    with pytest.raises(PlumblineError, match="plumbline library add"):
        library.controversies("toll")
    library.add_articles([{"text": text}])
    printed = run(main, "controversies", "toll", "--json", "--html", tmp_path / "r.html", "--home", library.home)
    assert json.loads(printed)["controversies"] == []
    assert "No topic has outlets on both sides" in (tmp_path / "r.html").read_text("utf-8")


def test_other_outlets_on_the_same_story_come_with_verdicts_and_opposing_sentences(library):
    page, *press = divided_press()
    library.add_articles([page, *press, {"text": CASINO_ARTICLE}])
    related = library.related(page["text"], page["title"], page["url"]).articles
    assert {article.outlet for article in related} == (PRAISING | BLAMING) - {page["outlet"]}
    assert {(article.url.rpartition("/")[2], article.verdict.label) for article in related} == {("mayor", "biased")}
    by_outlet = {article.outlet: library.clashes(page["text"], article.id) for article in related}
    assert {clash.their_side for clash in by_outlet["Paper 4"]} == {"against"}
    assert by_outlet["Paper 1"] == []


@pytest.mark.parametrize("damage", ["delete", "overwrite"])
def test_the_index_follows_the_library_and_is_rebuilt(stocked_home, damage):
    home, press = stocked_home(), divided_press()

    def found(plumbline):
        return {article.id for article in plumbline.library.related(press[0]["text"]).articles if article.id < 7}

    with Plumbline(home=home) as plumbline:
        plumbline.library.add_articles(press[:3])
        assert found(plumbline) == {2, 3}
        plumbline.library.remove(2)
        plumbline.library.add_articles(press[3:4])
        assert found(plumbline) == {3, 4}
    if damage == "delete":
        shutil.rmtree(home / "library-index")
    else:
        (home / "library-index" / "chroma.sqlite3").write_bytes(b"damaged" * 1000)
    with Plumbline(home=home) as plumbline:
        assert found(plumbline) == {3, 4}
