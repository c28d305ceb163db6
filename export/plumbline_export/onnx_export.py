"""From a PyTorch checkpoint to a checked int8 ONNX folder that the server can use."""

import logging
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from optimum.exporters.onnx import onnx_export_from_model
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoModelForTokenClassification, AutoTokenizer

from plumbline import storage
from plumbline.bias.vote import TEXTS, VECTORS
from plumbline.errors import PlumblineError
from plumbline.models.card import CARD, Card, read_card
from plumbline.models.encoder import HOLDERS, NAMES, TAGGER, Encoder
from plumbline.models.heads import Head
from plumbline.models.onnx import on_all_cores
from plumbline.models.pairs import PairClassifier
from plumbline.settings import load_settings
from plumbline_export.adapter import export_adapter

LEAST_AGREEMENT = 0.98
_NEUTRAL = re.compile(r"neutral|objective|cent(er|re)|^(non|not|no|un)[\W_]*bias|^(label_)?0$|^(no|false)$")
_BIASED = re.compile(r"bias|subjective|partisan|^(label_)?1$|^(yes|true)$")


def export_text_model(source: str, out: Path, sample: Sequence[Any], biased_label: str | None = None) -> float:
    """Returns the share of the sample on which the export and PyTorch agree. Below the least, nothing is written."""
    require_replaceable(out, "model.onnx")
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary, "model")
        model, tokenizer = export_unchecked(source, draft, biased_label)
        agree = _pair_agreement if read_card(draft).role == "stance" else _agreement
        agreement = agree(draft, model, tokenizer, sample)
        if agreement < LEAST_AGREEMENT:
            raise PlumblineError(
                f"The int8 model agrees with PyTorch on only {agreement:.1%} of {len(sample)} sentences "
                f"({LEAST_AGREEMENT:.0%} are needed), so nothing was written."
            )
        for stale in (VECTORS, TEXTS):
            (out / stale).unlink(missing_ok=True)
        # A running server reloads when the card changes, so that comes last.
        shutil.copytree(draft, out, dirs_exist_ok=True, ignore=shutil.ignore_patterns(CARD))
        shutil.copy(draft / CARD, out)
    return agreement


def require_replaceable(out: Path, sign: str) -> None:
    """`sign` is a file that an earlier run of the same command left."""
    ours = (out / CARD).exists() and (out / sign).exists()
    if out.exists() and not ours and (out.is_file() or any(out.iterdir())):
        raise PlumblineError(f"{out} holds other files. Name an empty folder with OUT=DIR.")


def export_unchecked(source: str, out: Path, biased_label: str | None = None) -> tuple[Any, Any]:
    """Returns the PyTorch model and its tokenizer."""
    card = storage.load(Path(source) / CARD, Card)
    try:
        tokenizer = AutoTokenizer.from_pretrained(source, split_special_tokens=True)
        card = card or _foreign_card(source, biased_label)
        loader = AutoModelForTokenClassification if card.kind == "heads" else AutoModelForSequenceClassification
        model, loading = loader.from_pretrained(source, attn_implementation="eager", output_loading_info=True)
    except (OSError, ValueError, TypeError) as error:
        raise PlumblineError(f"Cannot load {source} as a Hugging Face checkpoint with a tokenizer: {error}") from error
    if loading["missing_keys"]:
        raise PlumblineError(f"{source} has no trained classifier: it lacks {loading['missing_keys'][0]}.")
    out.mkdir(parents=True)
    if card.kind == "heads":
        export_graph(model.base_model, tokenizer, "feature-extraction", out)
        weight, bias = (values.detach().numpy() for values in (model.classifier.weight, model.classifier.bias))
        np.savez(out / "heads.npz", weight=weight, bias=bias)
    elif card.adapts:
        export_adapter(model, Path(source), out)
    else:
        export_graph(model, tokenizer, "text-classification", out)
    _copy_companions(Path(source), out)
    storage.save(out / CARD, card, private=False)
    return model.eval(), tokenizer


def export_tagger(source: str, out: Path) -> None:
    model = AutoModelForTokenClassification.from_pretrained(source, attn_implementation="eager")
    out.mkdir(parents=True, exist_ok=True)
    export_graph(model, AutoTokenizer.from_pretrained(source), "token-classification", out)
    model.config.to_json_file(out / "config.json")


def export_graph(model: Any, tokenizer: Any, task: str, out: Path) -> None:
    """Writes model.onnx, with attention, GELU and layer norms fused and weights in int8, and tokenizer.json."""
    with tempfile.TemporaryDirectory() as temporary:
        graph = Path(temporary, "model.onnx")
        onnx_export_from_model(model.eval(), temporary, task=task, do_validation=False)
        fusions = FusionOptions("bert")
        # The fused embedding layer cannot be quantised, and embeddings are a third of the weights.
        fusions.enable_embed_layer_norm = False
        # On a CPU the fused kernel takes four times as long as the addition and the norm apart.
        fusions.enable_skip_layer_norm = fusions.enable_bias_skip_layer_norm = False
        optimize_model(str(graph), "bert", optimization_options=fusions, opt_level=0).save_model_to_file(str(graph))
        # It advises a pre-processing step that the fusion above has done.
        logging.getLogger().addFilter(_is_not_advice)
        quantize_dynamic(
            graph,
            out / "model.onnx",
            per_channel=True,
            # Without VNNI, x86 sums pairs of products in 16 bits, which full-range weights overflow.
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"), pretty=False)


def _is_not_advice(record: logging.LogRecord) -> bool:
    return "pre-processing before quantization" not in record.getMessage()


def _foreign_card(source: str, biased_label: str | None) -> Card:
    config = AutoConfig.from_pretrained(source)
    if config.num_labels != 2:
        raise PlumblineError(f"{source} has {config.num_labels} labels; a bias classifier has two.")
    return Card(
        name=Path(source).resolve().name,
        kind="classifier",
        biased_label=biased_index([config.id2label[0], config.id2label[1]], biased_label),
        # RoBERTa's positions start at 2.
        longest=min(512, config.max_position_embeddings - 2 * ("roberta" in config.model_type)),
    )


def biased_index(labels: list[str], named: str | None = None) -> int:
    """Which of a model's two labels means "biased"."""
    spellings = [label.strip().lower() for label in labels]
    if named:
        votes = [spelling == named.strip().lower() for spelling in spellings]
    else:
        neutral = [bool(_NEUTRAL.search(s) or re.match(r"(non|not|no)[\W_]", s)) for s in spellings]
        votes = [not n for n in neutral] if any(neutral) else [bool(_BIASED.search(s)) for s in spellings]
    if sum(votes) != 1:
        raise PlumblineError(
            f'Which of the labels "{labels[0]}" and "{labels[1]}" means biased? Say so with BIASED=LABEL.'
        )
    return votes.index(True)


def _copy_companions(checkpoint: Path, out: Path) -> None:
    for name in (NAMES, HOLDERS, TAGGER, VECTORS, TEXTS):
        if (checkpoint / name).exists():
            (shutil.copytree if name == TAGGER else shutil.copy)(checkpoint / name, out / name)


@torch.inference_mode()
def _agreement(folder: Path, model: Any, tokenizer: Any, sample: Sequence[str]) -> float:
    """Of the labels as they are served, that is, at the calibrated threshold."""
    encoder = Encoder(folder)
    card, agreed = encoder.card, 0
    for reading in on_all_cores(encoder.read, sample):
        inputs = tokenizer(reading.masked.text, truncation=True, max_length=card.longest, return_tensors="pt")
        logits = model(**inputs).logits[0]
        if card.kind == "heads":
            exact = logits[:, Head.WORDING].mean()
        else:
            exact = logits[card.biased_label] - logits[1 - card.biased_label]
        theirs, ours = (card.calibration.alone({"own_wording": float(x)}) for x in (exact, reading.heads[Head.WORDING]))
        agreed += (theirs >= 0) == (ours >= 0)
    return agreed / len(sample)


@torch.inference_mode()
def _pair_agreement(folder: Path, model: Any, tokenizer: Any, sample: Sequence[list[str]]) -> float:
    """Of the opinions as they are served."""
    classifier, agreed = PairClassifier(folder, load_settings().home / "models"), 0
    card = classifier.card
    for pair, ours in zip(sample, on_all_cores(lambda pair: classifier.logits(*pair), sample), strict=True):
        theirs = model(**tokenizer(*pair, truncation=True, max_length=card.longest, return_tensors="pt")).logits[0]
        agreed += (
            len({(np.array(logits.tolist()[:3]) + card.stance.offsets).argmax() for logits in (ours, theirs)}) == 1
        )
    return agreed / len(sample)
