"""The sentences on which an export is compared with PyTorch."""

import json
import random
from itertools import product
from pathlib import Path
from typing import Any

from plumbline.models.card import read_card

SAMPLE = "sample.json"
_SIZE = 300

_PLAIN = (
    ["The committee", "A federal judge", "The state legislature", "City officials", "The health agency"],
    ["approved", "reviewed", "published", "postponed a vote on", "received 214 comments on"],
    ["the transport budget", "a report on school meals", "the proposed water rules", "next year's housing plan"],
    ["on Tuesday.", "after a two-hour meeting.", "last month, records show.", "in March, a spokesperson said."],
)
_LOADED = (
    ["The corrupt elite", "Radical zealots", "The spineless governor", "Greedy lobbyists", "This clueless regime"],
    ["rammed through", "shamelessly gutted", "cooked up", "botched", "gleefully sabotaged"],
    ["a disastrous tax grab", "the so-called reform", "their insane agenda", "an outrageous giveaway"],
    ["out of pure spite.", "like a pack of thieves.", "while decent families suffer.", "in yet another betrayal."],
)


def sample_for(checkpoint: Path) -> list[Any]:
    """The validation sentences that training left in the checkpoint, filled up with generated ones."""
    own: list[Any] = json.loads((checkpoint / SAMPLE).read_bytes()) if (checkpoint / SAMPLE).exists() else []
    # Other roles read indicators, or pairs.
    if own and read_card(checkpoint).role != "text":
        return own
    generated = [" ".join(parts) for choices in (_PLAIN, _LOADED) for parts in product(*choices)]
    return own + random.Random(0).sample(generated, max(0, _SIZE - len(own)))
