"""Tables of sentences with their stance on a topic: one label a row, or each rater's votes."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from plumbline.errors import PlumblineError
from plumbline.text.labelled import Split, lower
from plumbline_export.datasets import Corpus

# The paper's types 1 and 2: the majority decides, or one rater's "not relevant" does.
Merge = Literal["majority", "strict"]
_VOTED = ("none", "for", "against")
# A sheet's cell holds the votes as text: `[1, 0, 1]` or `1 0 1`.
_Votes = Annotated[
    list[Annotated[int, Field(ge=0, le=2)]],
    BeforeValidator(lambda v: v if isinstance(v, list) else [int(c) for c in str(v).removesuffix(".0") if c.isdigit()]),
]


class Argument(BaseModel, frozen=True, coerce_numbers_to_str=True):
    topic: str
    text: str
    split: Annotated[Split, BeforeValidator(lower)] = "train"
    label: Annotated[Literal["for", "against", "none"], BeforeValidator(lower)] | None = None
    relevance: _Votes = []
    fact_checkability: _Votes = []
    stance: _Votes = []

    @model_validator(mode="after")
    def _has_an_opinion(self) -> Self:
        if not (self.label or self.stance):
            raise ValueError('it needs a "label", or raters\' votes under "stance"')
        return self

    @property
    def opinion(self) -> str:
        """Without a majority for any, none."""
        return self.label or _VOTED[_majority(self.stance)]

    @property
    def checkable(self) -> bool | None:
        return bool(_majority(self.fact_checkability)) if self.fact_checkability else None

    def relevant(self, merge: Merge) -> bool | None:
        if not self.relevance:
            return None
        return all(self.relevance) if merge == "strict" else bool(_majority(self.relevance))


def read_arguments(corpus: Corpus, name: str | None) -> list[Argument]:
    known = [table for table in corpus.names if table in ("iam", "poliinfo")] or corpus.names
    if not name and len(known) != 1:
        raise PlumblineError(f"Which table? Name its file with DATA=FILE. {corpus.folder} has: {', '.join(known)}.")
    return corpus.read(name or known[0], Argument)


def _majority(votes: list[int]) -> int:
    ((vote, count),) = Counter(votes).most_common(1)
    return vote if 2 * count > len(votes) else 0
