"""`plumbline.json`: what an exported model is, and how its outputs become scores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from plumbline.errors import PlumblineError
from plumbline.storage import Stored, load
from plumbline.text.masks import MaskKind

CARD = "plumbline.json"
Role = Literal["text", "descriptor", "stance"]
# The order of a stance model's first outputs, which is that of an NLI model's: contradiction, entailment, neutral.
OPINIONS = ("against", "for", "none")


class Linear(BaseModel, frozen=True):
    """A logit from named features."""

    weights: dict[str, float]
    bias: float = 0

    def __call__(self, features: Mapping[str, float]) -> float:
        return self.bias + sum(weight * features[name] for name, weight in self.weights.items())


class Calibration(BaseModel, frozen=True):
    """The defaults serve a model that was fitted on no validation data: its own logit decides a sentence."""

    alone: Linear = Linear(weights={"own_wording": 1})
    # In an article a sentence is flagged for its wording or for its slant, whichever is stronger.
    wording_in_context: Linear = Linear(weights={"own_wording": 1})
    slant_in_context: Linear | None = None
    # Biased when the writer's own sentences average 0.35 or more.
    page: Linear = Linear(weights={"mean": 8}, bias=-2.8)
    # A direction in the encoder's space, along which the mean sentence of a biased article lies.
    probe: list[float] = []
    # A word is shown as loaded from this logit on. None: the model marks no words.
    loaded_from: float | None = None


class StanceFit(BaseModel, frozen=True):
    language: str = "en"
    # It has two more pairs of outputs (no, yes): for relevance, then for checkability.
    whole: bool = False
    # Added to the logits of `OPINIONS`.
    offsets: list[float] = [0, 0, 0]
    # Times the cosine with the proposition, taken from the logit of "none".
    closeness: float = 0
    # A logit. Where the model is not whole, the cosine with the proposition below which a sentence is not even read.
    relevant_from: float = 0
    checkable_from: float = 0


class Card(Stored, frozen=True):
    name: str
    role: Role = "text"
    # heads: the graph gives hidden states, to which heads.npz applies. classifier: it gives two logits.
    kind: Literal["heads", "classifier"] = "heads"
    # Which of a classifier's logits means "biased".
    biased_label: int = 1
    longest: int = 512  # tokens
    mask: MaskKind = "none"
    calibration: Calibration = Calibration()
    stance: StanceFit = StanceFit()
    # The hub's model to whose weights adapter.npz applies. The graph then has no weights of its own.
    adapts: str | None = None

    @property
    def dated(self) -> bool:
        """Whether what the model reads depends on a text's date."""
        return self.mask.startswith("office")


def read_card(folder: Path) -> Card:
    if not (card := load(folder / CARD, Card)):
        raise PlumblineError(f"{folder} holds no exported model. Make one with `make export-onnx MODEL=DIR`.")
    return card
