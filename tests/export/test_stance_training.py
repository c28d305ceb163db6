import pytest

from commands import run, serve, write_csv
from plumbline import Plumbline
from plumbline_export.__main__ import main
from plumbline_export.indicators import BASE
from plumbline_export.stance.data import Argument
from texts import ANTI_CASINO, CASINOS, FACTS, OFF_TOPIC, PRO_CASINO


@pytest.mark.parametrize(
    ("votes", "majority", "strict"), [("1 1 1", True, True), ("[1, 0, 1]", True, False), ("0,0,1", False, False)]
)
def test_both_ways_to_merge_raters(votes, majority, strict):
    row = Argument(topic="t", text="x", stance=[0, 1, 2], relevance=votes)
    assert (row.relevant("majority"), row.relevant("strict"), row.opinion) == (majority, strict, "none")


def test_an_english_adapter_is_small_and_serves(researcher, tmp_path):
    rows = [*((t, "For") for t in PRO_CASINO), *((t, "Against") for t in ANTI_CASINO), (OFF_TOPIC, "None")]
    write_csv(tmp_path / "mine.csv", [("topic", "text", "label"), *((CASINOS, *row) for row in rows)])
    run(main, "train-stance", "--data", tmp_path / "mine.csv", "--out", tmp_path / "mine")
    serve(run(main, "onnx", tmp_path / "mine", "--out", tmp_path / "export"))
    assert sum(path.stat().st_size for path in (tmp_path / "export").iterdir()) < 5_000_000
    with Plumbline() as plumbline:
        result = plumbline.stance(CASINOS, ANTI_CASINO[1])
    assert (result.model, result.sentences[0].opinion) == ("mine", "against")


def test_japanese_minutes_from_raters_votes_to_a_served_model(researcher, tmp_path):
    # The small English encoder has these kanji in its vocabulary.
    topic, sides = (
        "カジノを導入するべきである",
        {"正当です": [1, 1, 0], "不当です": [2, 2, 2], "質問します": [0, 1, 2]},
    )
    rows = [
        (topic, f"私は{number}回目の議会で{words}。", [1, 1, number % 2], [0, 0, 1], votes)
        for number in range(40)
        for words, votes in sides.items()
    ]
    write_csv(tmp_path / "minutes.csv", [("topic", "text", "relevance", "fact_checkability", "stance"), *rows])
    run(main, "train-stance", "--data", "minutes.csv", "--base", BASE, "--epochs", 12)
    serve(run(main, "onnx", "runs/stance"))
    with Plumbline() as plumbline:
        text = "私は今日の議会で正当です。私は今日の議会で不当です。"
        assert [s.opinion for s in plumbline.stance(topic, text).sentences] == ["for", "against"]
        assert plumbline.stance("カジノを導入するべきではない", text).sentences[0].opinion == "against"
        assert plumbline.stance("Tolls are good", FACTS[0]).model != "stance"
