import csv
from datetime import date

import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, BertConfig, BertModel, RobertaConfig

from commands import run, serve
from plumbline import Plumbline, PlumblineError
from plumbline.cli.main import main as plumbline_main
from plumbline.models.encoder import Encoder
from plumbline_export import onnx_export
from plumbline_export.__main__ import main
from plumbline_export.datasets import Corpus
from plumbline_export.sample import sample_for
from texts import BIASED, NEUTRAL

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
TINY = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
LOADED = {"corrupt", "zealots", "spineless", "Greedy", "clueless"}


@pytest.fixture
def rows(tmp_path):
    return [(text, bool(LOADED & set(text.split()))) for text in sample_for(tmp_path)]


@pytest.fixture
def data(tmp_path, rows):
    (tmp_path / "data").mkdir()
    with (tmp_path / "data" / "mine.csv").open("w", newline="") as file:
        sheet = csv.writer(file, delimiter=";")
        sheet.writerow(["Text", "Label", "Split"])
        splits = ["train", "train", "validation", "test"]
        sheet.writerows(
            [text, "Biased" if biased else "Non-biased", splits[n % 4]] for n, (text, biased) in enumerate(rows)
        )
    return tmp_path / "data"


def test_from_a_csv_to_a_served_and_measured_model(data, tmp_path):
    run(main, "train-text", "--data", data, "--base", SMALL, "--out", tmp_path / "my model")
    serve(run(main, "onnx", tmp_path / "my model", "--out", tmp_path / "my export"))
    with Plumbline() as plumbline:
        checks = [plumbline.check(text) for text in (BIASED, NEUTRAL)]
    assert [(check.model, check.label) for check in checks] == [("my model", "biased"), ("my model", "neutral")]
    assert "| mine sentences, macro-F1 | 1.000 |" in run(
        main, "evaluate", "--data", data, "--model", tmp_path / "my export"
    )
    assert "my model" not in run(plumbline_main, "models", "reset") + run(plumbline_main, "models", "list")


def test_a_model_trained_with_a_mask_serves_with_it(data, tmp_path, monkeypatch):
    (data / "officeholders.csv").write_text(
        "name,office,start\nBarack Obama,Senator,2005-01-03\nBarack Obama,President,2009-01-20"
    )
    BertModel(BertConfig(**TINY)).save_pretrained(tmp_path / "base")
    AutoTokenizer.from_pretrained(SMALL).save_pretrained(tmp_path / "base")
    run(
        main,
        "train-text",
        "--data",
        data,
        "--base",
        tmp_path / "base",
        "--mask",
        "office+tags",
        "--out",
        tmp_path / "m",
    )
    onnx_export.export_unchecked(str(tmp_path / "m"), tmp_path / "out")
    encoder, text = Encoder(tmp_path / "out"), "Barack Obama met Angela Merkel in Berlin."
    shown = [encoder.read(text, date(year, 1, 1)).masked.text for year in (2007, 2012)]
    assert shown == ["SENATOR met PER in LOC.", "PRESIDENT met PER in LOC."]


def classifier(folder, rows, family, labels):
    """A tiny but real fine-tuned Hugging Face classifier."""
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained({"bert": SMALL, "roberta": "FacebookAI/roberta-base"}[family])
    config = {"bert": BertConfig, "roberta": RobertaConfig}[family]
    model = AutoModelForSequenceClassification.from_config(
        config(vocab_size=len(tokenizer), id2label=dict(enumerate(labels)), **TINY)
    )
    inputs = tokenizer([text for text, _ in rows[:64]], padding=True, return_tensors="pt")
    targets = torch.tensor(
        [labels.index("Biased") if biased else 1 - labels.index("Biased") for _, biased in rows[:64]]
    )
    optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(25):
        model(**inputs, labels=targets).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.mark.parametrize(("family", "labels"), [("bert", ["Biased", "Non-biased"]), ("roberta", ["Neutral", "Biased"])])
def test_another_classifier_is_exported_in_its_own_label_order(tmp_path, rows, family, labels):
    serve(run(main, "onnx", classifier(tmp_path / "theirs", rows, family, labels), "--out", tmp_path / "out"))
    with Plumbline() as plumbline:
        assert [plumbline.check(text).label == "biased" for text, _ in rows[100:120]] == [b for _, b in rows[100:120]]
        assert len(plumbline.check(" ".join(text for text, _ in rows[:9])).sentences) == 9
        assert plumbline.check("the vote " * 1000, unit="sentence").model == "theirs"


def test_an_export_that_disagrees_with_pytorch_is_not_written(tmp_path, rows, monkeypatch):
    source, export_graph = (
        classifier(tmp_path / "theirs", rows, "bert", ["Neutral", "Biased"]),
        onnx_export.export_graph,
    )

    def spoilt(model, *arguments):
        model.classifier.weight.data *= -1
        export_graph(model, *arguments)
        model.classifier.weight.data *= -1

    monkeypatch.setattr(onnx_export, "export_graph", spoilt)
    with pytest.raises(PlumblineError, match="agrees with PyTorch on only"):
        onnx_export.export_text_model(str(source), tmp_path / "out", sample_for(source))
    assert not (tmp_path / "out").exists()
    with pytest.raises(PlumblineError, match="holds other files"):
        onnx_export.export_text_model(str(source), source, sample_for(source))


def test_labels_whose_meaning_is_unknown_are_asked_about():
    assert onnx_export.biased_index(["LABEL_0", "LABEL_1"]) == onnx_export.biased_index(["a", "b"], "B") == 1
    with pytest.raises(PlumblineError, match="BIASED=LABEL"):
        onnx_export.biased_index(["a", "b"])


def test_an_unknown_label_is_named_with_its_row(tmp_path):
    (tmp_path / "mine.csv").write_text("text,label\nIt rained.,0\nIt poured.,maybe")
    with pytest.raises(PlumblineError, match=r'mine\.csv, row 3.*"maybe"'):
        Corpus(tmp_path).judged()
