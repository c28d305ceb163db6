"""A GGUF file of Llama-3.1-8B's shape and Q4_K_M's types, with random weights. It is good for timing only."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from gguf import GGML_QUANT_SIZES, GGMLQuantizationType, GGUFWriter, TokenType
from numpy.typing import NDArray

_WIDTH, _INNER, _HEADS, _SHARED_HEADS, _VOCABULARY = 4096, 14336, 32, 8, 128256
_Q4, _Q6 = GGMLQuantizationType.Q4_K, GGMLQuantizationType.Q6_K


def write_stand_in(path: Path, layers: int, words: Iterable[str]) -> None:
    """Each of `words` is one token, so that a prompt is about as long as it is for the real model."""
    writer = GGUFWriter(path, "llama")
    writer.add_context_length(8192)
    writer.add_block_count(layers)
    writer.add_embedding_length(_WIDTH)
    writer.add_feed_forward_length(_INNER)
    writer.add_head_count(_HEADS)
    writer.add_head_count_kv(_SHARED_HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    _add_vocabulary(writer, words)
    ones, shared = np.ones(_WIDTH, np.float32), _WIDTH * _SHARED_HEADS // _HEADS
    matrices = {"token_embd": (_VOCABULARY, _WIDTH, _Q4), "output": (_VOCABULARY, _WIDTH, _Q6)}
    writer.add_tensor("output_norm.weight", ones)
    for layer in range(layers):
        finer = _Q6 if layer % 2 else _Q4
        shapes = {
            **dict.fromkeys(["attn_q", "attn_output"], (_WIDTH, _WIDTH, _Q4)),
            **dict.fromkeys(["ffn_gate", "ffn_up"], (_INNER, _WIDTH, _Q4)),
            **{"attn_k": (shared, _WIDTH, _Q4), "attn_v": (shared, _WIDTH, finer), "ffn_down": (_WIDTH, _INNER, finer)},
        }
        matrices |= {f"blk.{layer}.{name}": shape for name, shape in shapes.items()}
        for name in ("attn_norm", "ffn_norm"):
            writer.add_tensor(f"blk.{layer}.{name}.weight", ones)
    made = {shape: _random_blocks(*shape) for shape in set(matrices.values())}
    for name, shape in matrices.items():
        writer.add_tensor(f"{name}.weight", made[shape], raw_dtype=shape[2])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _random_blocks(rows: int, columns: int, kind: GGMLQuantizationType) -> NDArray[np.uint8]:
    weights, size = GGML_QUANT_SIZES[kind]
    blocks = np.random.default_rng(0).integers(0, 256, (rows, columns // weights, size), np.uint8)
    # A block's float16 scales must be small and finite. Q4_K begins with two, and Q6_K ends with one.
    if kind == _Q4:
        blocks[..., :4] = np.array([1e-4, 7.5e-4], np.float16).view(np.uint8)
    else:
        blocks[..., -2:] = np.array([1e-5], np.float16).view(np.uint8)
    return blocks.reshape(rows, -1)


def _add_vocabulary(writer: GGUFWriter, words: Iterable[str]) -> None:
    special = {"<unk>": TokenType.UNKNOWN, "<s>": TokenType.CONTROL, "</s>": TokenType.CONTROL}
    tokens = special | {f"<0x{byte:02X}>": TokenType.BYTE for byte in range(256)}
    # SentencePiece reaches a word by joining its beginnings.
    tokens |= {f"▁{word}"[: end + 1]: TokenType.NORMAL for word in sorted(words) for end in range(len(word) + 1)}
    tokens |= {f"▁filler{number}": TokenType.NORMAL for number in range(_VOCABULARY - len(tokens))}
    writer.add_tokenizer_model("llama")
    writer.add_token_list(list(tokens))
    writer.add_token_types(list(tokens.values()))
    writer.add_token_scores([0.0] * len(tokens))
