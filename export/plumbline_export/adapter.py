"""LoRA adapters: a few megabytes of changes to a hub model, and a graph without weights that the server fills."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx.external_data_helper import set_external_data
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer

from plumbline.models.pairs import ADAPTER

_RANK = 16
_ADAPTED = r".*\.layer\.\d+\..*(?:_proj|dense)"
# Small enough to be trained and stored whole.
_WHOLE = ("classifier.", "pooler.", "LayerNorm.")


def add_adapter(model: Any) -> None:
    inject_adapter_in_model(LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=_ADAPTED), model)
    for name, parameter in model.named_parameters():
        parameter.requires_grad_("lora_" in name or any(part in name for part in _WHOLE))


def merge_adapter(model: Any, out: Path) -> None:
    """Saves the changes in `out`, and leaves an ordinary model that has them."""
    changes = {name: p for name, p in model.named_parameters() if any(part in name for part in _WHOLE)}
    for name, layer in list(model.named_modules()):
        if isinstance(layer, LoraLayer):
            changes[f"{name}.weight.A"] = layer.lora_A["default"].weight
            changes[f"{name}.weight.B"] = layer.lora_B["default"].weight * layer.scaling["default"]
            layer.merge()
            model.set_submodule(name, layer.get_base_layer())
    del model.peft_config
    out.mkdir(parents=True, exist_ok=True)
    arrays: dict[str, Any] = {name: values.detach().cpu().half().numpy() for name, values in changes.items()}
    np.savez(out / ADAPTER, **arrays)


def export_adapter(model: Any, checkpoint: Path, out: Path) -> None:
    ids, written = torch.ones((1, 8), dtype=torch.long), io.BytesIO()
    inputs = {"input_ids": ids, "attention_mask": ids.clone()}
    with warnings.catch_warnings(action="ignore"):
        # Folding constants would rename and transpose the weights. Onnxruntime folds them on loading.
        torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            written,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes={name: {1: "tokens"} for name in inputs},
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load_from_string(written.getvalue())
    for weights in graph.graph.initializer:
        set_external_data(weights, "model.safetensors")
        weights.ClearField("raw_data")
    for node in graph.graph.node:
        node.ClearField("doc_string")
    (out / "model.onnx").write_bytes(graph.SerializeToString())
    with np.load(checkpoint / ADAPTER) as changes:
        np.savez(out / ADAPTER, used=[weights.name for weights in graph.graph.initializer], **changes)
