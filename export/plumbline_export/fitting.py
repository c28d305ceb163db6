"""The training loop that every network here shares."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import torch
from rich.console import Console
from rich.progress import track
from transformers import get_linear_schedule_with_warmup

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Examples are sorted by length within this many batches, which keeps both padding and order bias small.
_BUCKET = 24


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


_Example = TypeVar("_Example", bound=_HasText)


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    epochs: int = 1
    batch_size: int = 32
    # The lowest layers change little in fine-tuning, and skipping their gradients saves time.
    frozen_layers: int = 0
    longest: int = 128  # tokens


def optimise(
    model: Any,
    examples: Sequence[_Example],
    loss: Callable[[Sequence[_Example]], torch.Tensor],
    schedule: Schedule,
    chance: random.Random,
    title: str,
) -> None:
    """AdamW, with a short warm-up and a linear decay, on the parameters that ask for a gradient."""
    if schedule.frozen_layers:
        model.base_model.encoder.layer[: schedule.frozen_layers].requires_grad_(False)
    learning = [parameter for parameter in model.parameters() if parameter.requires_grad]
    batches = [batch for _ in range(schedule.epochs) for batch in _batches(examples, schedule.batch_size, chance)]
    optimiser = torch.optim.AdamW(learning, schedule.learning_rate, weight_decay=0.01, fused=True)
    pace = get_linear_schedule_with_warmup(optimiser, len(batches) // 16, len(batches))
    model.train()
    for batch in track(batches, title, console=Console(stderr=True)):
        loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(learning, 1.0, foreach=True)
        optimiser.step()
        pace.step()
        optimiser.zero_grad()
    model.eval()


def logits_of(model: Any, inputs: Any) -> torch.Tensor:
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=_fast_bfloat16()):
        logits: torch.Tensor = model(**inputs.to(DEVICE)).logits
    return logits.float()


def _batches(examples: Sequence[_Example], size: int, chance: random.Random) -> Iterator[Sequence[_Example]]:
    shuffled = chance.sample(examples, len(examples))
    batches = []
    for start in range(0, len(shuffled), size * _BUCKET):
        bucket = sorted(shuffled[start : start + size * _BUCKET], key=lambda example: len(example.text))
        batches += [bucket[first : first + size] for first in range(0, len(bucket), size)]
    yield from chance.sample(batches, len(batches))


def _fast_bfloat16() -> bool:
    """Emulated bfloat16 is several times slower than float32."""
    if DEVICE.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
