"""What a check returns. Offsets count code points in the text as given."""

from typing import Annotated, Literal

from pydantic import Field

from plumbline.bias.request import Method, Unit
from plumbline.models.llm.status import Waiting
from plumbline.records import Excerpt, Label, Result, Verdict

Kind = Literal["sentence", "sentence in context", "article"]
AspectName = Literal["tone", "sources", "balance", "framing", "examples"]


class Word(Excerpt, frozen=True):
    # How likely it is to be loaded.
    score: float


class SentenceVerdict(Verdict, Excerpt, frozen=True):
    # Mostly someone else's words.
    quoted: bool
    # How it leans, if it does: by its wording, or by the choice of facts and quotes.
    kind: Literal["wording", "informational"] | None
    words: list[Word]
    quotations: list[Excerpt]

    def quotes(self, word: Word) -> bool:
        return any(quotation.start <= word.start < quotation.end for quotation in self.quotations)


class Aspect(Result, frozen=True):
    aspect: AspectName
    text: str
    quotes: list[str]
    # Where each of `quotes` stands.
    evidence: list[Excerpt]
    # llm: its sentence passed the checks. rule: code wrote it, for want of anything to show or of such a sentence.
    written_by: Literal["llm", "rule"]


class Explanation(Result, frozen=True):
    aspects: list[Aspect]
    overall: str
    # The sentences that the LLM read: a selection with the neighbours that joined it, or what the reduction kept.
    read: list[Excerpt]
    speakers: list[str]
    model: str


class Neighbour(Result, frozen=True):
    """One of the indicators that voted."""

    label: Label
    similarity: float
    # The labelled text and its indicator. The shipped store has neither.
    text: str | None = None
    indicator: str | None = None


class Opinion(Verdict, frozen=True):
    """A verdict that rests on the LLM, beside the encoder's."""

    method: Literal["zero-shot", "vote", "descriptor"]
    text_verdict: Verdict
    agrees: bool
    # What the LLM wrote, less any label. Unlike an explanation, it is not checked against the text.
    descriptor: str | None = None
    neighbours: list[Neighbour] = []
    # Its weight in a combined verdict, where the text's is 1. Null if there is no fit for this LLM and prompt.
    weight: float | None = None


class Check(Verdict, frozen=True):
    method: Method
    model: str
    unit: Unit
    sentences: list[SentenceVerdict]
    headline: SentenceVerdict | None = None
    # Indexes into `sentences` of those that weighed most towards "biased", strongest first.
    drivers: list[int] = []
    opinion: Opinion | None = None
    explanation: Explanation | None = None


class Change(Result, frozen=True):
    kind: Literal["kept", "removed", "added"]
    text: str


class Rewrite(Result, frozen=True):
    """`text` is null when no candidate passed the checks."""

    text: str | None
    score_before: float
    score_after: float | None = None
    changes: list[Change] = []


class Weight(Result, frozen=True):
    # Of the descriptor's logit, where the text's has 1.
    weight: float
    centre: float
    rows: int
    # Macro-F1 on those rows.
    text_f1: float
    descriptor_f1: float
    combined_f1: float


class Fit(Result, frozen=True):
    llm: str
    weights: dict[Kind, Weight]


class Calibrated(Result, frozen=True):
    type: Literal["fit"] = "fit"
    fit: Fit


class Judged(Result, frozen=True):
    """The text's verdict comes first. With any other method, the final one follows."""

    type: Literal["verdict"] = "verdict"
    check: Check


class Explained(Result, frozen=True):
    """The whole explanation so far. It replaces the one before."""

    type: Literal["explanation"] = "explanation"
    explanation: Explanation
    done: bool


class Reworded(Result, frozen=True):
    type: Literal["rewrite"] = "rewrite"
    rewrite: Rewrite


Event = Annotated[Judged | Waiting | Explained | Reworded, Field(discriminator="type")]
