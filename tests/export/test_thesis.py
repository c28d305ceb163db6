import json

from commands import run, write_csv
from faults import endpoint
from plumbline import Plumbline
from plumbline.bias.alignment import Alignment
from plumbline.cli.main import main as plumbline_main
from plumbline.text.labelled import Judged
from plumbline_export.__main__ import main
from plumbline_export.grid.thesis import ThesisDescriber
from texts import BIASED, FACTS, PLAIN_ARTICLE, RANTS

FORM = (
    "[Biased] It is biased.\n1. Tone: sharp\n2. Sources: a\n3. Balance: b\n4. Framing: c\n5. Examples: d\nOverall, bad."
)


def test_the_grid_gives_every_method_in_both_directions(researcher, tmp_path):
    splits = ["train", "test", "validation"]
    sentences = [(t, FACTS[7], int(t in RANTS), splits[n % 3]) for n, t in enumerate(FACTS[:3] + RANTS[:3])]
    articles = [(" ".join(part[n : n + 2]), int(part is RANTS), splits[n]) for part in (FACTS, RANTS) for n in (0, 1)]
    write_csv(tmp_path / "short.csv", [("text", "before", "label", "split"), *sentences])
    write_csv(tmp_path / "long.csv", [("text", "label", "split"), *articles])
    report = run(main, "grid", "--data", tmp_path, "--sentences", "short", "--articles", "long")
    for method in ("IndiVec", "FT_BERT", "IndiVec (CL)", "Single", "Double", "Zero-shot"):
        assert report.count(f"\n| {method} | ") == 2
    for part in ("marked sentence", "shared names", "balanced reduction", "| never |", "Characters removed"):
        assert part in report
    assert (tmp_path / "runs" / "grid" / "grid.png").read_bytes().startswith(b"\x89PNG")


def test_the_thesiss_recipe_rewrites_samples_and_tries_again(make_core):
    replies = iter(["The shorter article.", "Out of form.", FORM])
    with endpoint(lambda opening: next(replies)) as llm:
        row = Judged(text=PLAIN_ARTICLE, label="biased", unit="article")
        how = Alignment(tau=0.4, budget=800, balanced=False)
        (indicator,) = ThesisDescriber(make_core(llm=llm.url).models).describe([row], how, told=True)
    assert indicator == "1. Tone: sharp 2. Sources: a 3. Balance: b 4. Framing: c 5. Examples: d"
    assert llm.requests[-1]["messages"][-1]["content"].startswith("Input: [Biased] Article: The shorter article.")
    assert [(r["temperature"], r["top_p"], r["seed"]) for r in llm.requests[1:]] == [(1, 0.9, 0), (1, 0.9, 1)]


def test_calibrate_fits_the_llm_in_use_and_reads_no_test_row(researcher, tmp_path):
    rows = [(text, "Biased" if text in RANTS else "Non-biased", "validation") for text in RANTS[:5] + FACTS[:5]]
    write_csv(tmp_path / "mine.csv", [("Text", "Label", "Split"), *rows, (BIASED, 0, "test")])
    weight = json.loads(run(plumbline_main, "calibrate", "mine.csv", "--json"))["weights"]["sentence"]
    assert (weight["rows"], weight["text_f1"], weight["combined_f1"]) == (10, 1, 1)
    with Plumbline() as plumbline:
        assert plumbline.check(BIASED, method="combined").opinion.weight == weight["weight"]
