import json
import math
import shutil

import pytest
from click.testing import CliRunner
from flask import Flask

from plumbline.cli.main import main
from plumbline.models.choice import SHIPPED
from plumbline_export.harness.servers import serving
from texts import ASPECTS, BIASED, FACTS, NEUTRAL, SLANTED_ARTICLE

PAGE = f"<html><title>Toll approved</title><article>{''.join(f'<p>{fact}</p>' for fact in FACTS)}</article></html>"


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def sentences(result):
    return [sentence["text"] for sentence in json.loads(result.stdout)["sentences"]]


def test_a_text_a_file_a_page_an_address_and_standard_input(tmp_path):
    text = " ".join(FACTS)
    (tmp_path / "a story.txt").write_text(text, "utf-16")
    (tmp_path / "story.html").write_text(PAGE)
    site = Flask(__name__)
    site.get("/")(lambda: PAGE)
    with serving(site) as address:
        for source in (text, tmp_path / "a story.txt", tmp_path / "story.html", address, "-"):
            assert sentences(run("check", source, "--json", input=text)) == FACTS


def test_the_plain_output_names_the_loaded_words_and_passes_on_no_escape_code():
    output = run("check", SLANTED_ARTICLE.replace("cash", "\x1b]0;x\x07cash"), color=True).stdout
    assert "sentences flagged" in output
    assert "disastrous" in output.partition("loaded:")[2]
    assert "\x1b]" not in output


def test_a_batch_gives_a_line_per_row_in_order(tmp_path):
    rows = [
        {"text": BIASED, "date": "whenever"},
        {"title": "x"},
        {"text": "No"},
        {"text": NEUTRAL + "\ud83d", "unit": "Sentence"},
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join([*map(json.dumps, rows), "{broken"]))
    results = [json.loads(line) for line in run("check", "--batch", tmp_path / "rows.jsonl").stdout.splitlines()]
    assert [result.get("label") for result in results] == ["biased", None, None, "neutral", None]
    assert '"text" is missing' in results[1]["error"]
    assert "Row 5" in results[4]["error"]


def test_explain(stocked_home, gguf):
    output = run("--home", stocked_home(), "check", BIASED, "--explain", "--llm", gguf).stdout
    assert [line.split()[0].lower() for line in output.splitlines()[-6:]] == [*ASPECTS, "overall"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "missing.txt"], "Cannot read missing.txt"),
        (["check", "--batch", "missing.csv"], "Cannot read missing.csv"),
        (["check", BIASED, "--explain"], "plumbline setup"),
        (["check", BIASED, "--explain", "--llm", "missing.gguf"], "does not exist"),
        (["models", "use", "nowhere"], "holds no exported model"),
    ],
)
def test_a_mistake_is_one_line_on_standard_error(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert message in result.stderr


def test_a_truncated_model_is_not_chosen(tmp_path):
    shutil.copytree(SHIPPED / "text", tmp_path / "cut")
    (tmp_path / "cut" / "model.onnx").write_bytes((SHIPPED / "text" / "model.onnx").read_bytes()[:9999])
    assert "damaged" in run("models", "use", tmp_path / "cut").stderr
    assert str(SHIPPED) in run("models", "list").stdout


def test_doctor_names_models_and_devices(server):
    assert "not running" in run("doctor").stdout
    output = run("doctor", "--home", server.home).stdout
    assert server.url in output
    assert "SmolLM2-135M-Instruct-Q4_K_M on " in output


def test_the_audit_on_a_hand_computed_case(tmp_path):
    (tmp_path / "rows.csv").write_text(
        "text,label\nBarack Obama lied,Fake\nBarack Obama spoke,fake\nprices rose sharply,real"
    )
    phrases = json.loads(run("audit", tmp_path / "rows.csv", "--json", "--top", 1).stdout)["phrases"]
    # Six bigrams, four of them fake; "barack obama" is two of those and is never real.
    lmi = round(2 / 6 * math.log(1 / (4 / 6)) * 1e6, 1)
    assert phrases[0] == {"label": "fake", "phrase": "barack obama", "lmi": lmi, "p_label": 1, "count": 2, "name": True}
    assert not phrases[1]["name"]
    assert "barack obama [name]" in run("audit", tmp_path / "rows.csv").stdout
