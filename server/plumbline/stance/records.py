"""What is asked about stance, and what comes back."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from plumbline.records import Asked, Excerpt, Result, Text

Side = Literal["for", "against"]
Topic = Annotated[Text, StringConstraints(strip_whitespace=True), Field(max_length=500)]


class StanceRequest(Asked, frozen=True):
    text: Text
    # A proposition. Without one, only checkability is judged.
    topic: Topic | None = None


class Stance(Result, frozen=True):
    # Null without a proposition.
    relevant: bool | None
    checkable: bool
    opinion: Side | Literal["none"]
    # A side, if the sentence is relevant, checkable and takes it.
    verdict: Side | Literal["other"]
    # How likely the sentence is to be checkable, and to have this opinion.
    checkable_score: float
    opinion_score: float | None = None
    # The likelier side, were it to have an opinion.
    side: Side | None = None


class SentenceStance(Stance, Excerpt, frozen=True):
    pass


class Tally(Result, frozen=True):
    for_with_evidence: int
    against_with_evidence: int
    for_without_evidence: int
    against_without_evidence: int
    checkable: int


class Stances(Result, frozen=True):
    topic: str | None
    model: str
    tally: Tally
    sentences: list[SentenceStance]
