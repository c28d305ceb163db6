"""What is asked about headlines, and what comes back."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from plumbline.records import Asked, Result, Text

Ranker = Literal["sbert-max", "sbert-mean", "bertscore-max", "bertscore-mean", "none"]


class Article(Asked, frozen=True):
    text: Text
    title: Text | None = None


class HeadlineRequest(Article, frozen=True):
    # The subject to write around. Without it, the article's first main subject.
    about: Annotated[Text, StringConstraints(strip_whitespace=True), Field(max_length=100)] | None = None
    ranker: Ranker = "bertscore-max"


class Subjects(Result, frozen=True):
    subjects: list[str]


class Original(Result, frozen=True):
    text: str
    # From 0 to 1, as a sentence's score.
    bias: float


class Headline(Original, frozen=True):
    # Its support in the article, weighted by its rank in generation.
    score: float
    # The sentence that supports it best, and where that stands.
    evidence: str
    start: int
    end: int
    generated: Literal[True] = True


class Headlines(Subjects, frozen=True):
    about: str | None
    original: Original | None
    # The best first.
    headlines: list[Headline] = []
    neutral: Headline | None = None
    # Why there are no headlines, if there are none.
    message: str | None = None
    model: str
