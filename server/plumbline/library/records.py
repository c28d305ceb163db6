"""What the library holds, what is asked of it, and what comes back."""

import datetime
from contextlib import suppress
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from plumbline.records import MOST_CHARACTERS, Asked, Excerpt, Progress, Result, Text, Verdict
from plumbline.text.dates import LooseDate

Variant = Annotated[Literal["opinion", "paper"], BeforeValidator(lambda value: str(value).lower())]
Line = Annotated[Text, Field(max_length=4000), AfterValidator(lambda line: " ".join(line.split()))]
Id = Annotated[int, Field(ge=0, lt=2**63)]


def site_of(url: str | None) -> str:
    with suppress(ValueError):
        return (urlsplit(url or "").hostname or "").removeprefix("www.")
    return ""


class NewArticle(Asked, frozen=True):
    text: Annotated[Text, Field(max_length=MOST_CHARACTERS)]
    title: Line | None = None
    url: Line | None = None
    # Without it, the address's site.
    outlet: Line | None = None
    date: LooseDate | None = None
    # Searched as the text is.
    topic: Line | None = None

    @model_validator(mode="after")
    def _has_words(self) -> Self:
        if not any(map(str.isalnum, self.text)):
            raise ValueError("the text has no words")
        return self


class Entry(Result, frozen=True):
    id: int
    title: str | None
    outlet: str
    url: str | None
    date: datetime.date | None


class Saved(Entry, frozen=True):
    topic: str | None
    text: str


class Added(Result, frozen=True):
    added: int = 0
    # Those that the library had already.
    known: int = 0
    # One message for each source, row or link that gave no article.
    problems: list[str] = []


class Additions(Asked, frozen=True):
    articles: list[NewArticle] = Field(max_length=1000)


class Search(Asked, frozen=True):
    # All these words must occur. Without any, the newest entries are listed.
    query: Line = ""
    limit: int = Field(50, ge=1, le=1000)
    offset: Id = 0


class Entries(Result, frozen=True):
    # How many match in all.
    total: int
    articles: list[Entry]


class Ids(Asked, frozen=True):
    ids: list[Id] = Field(max_length=10_000)


class Articles(Result, frozen=True):
    articles: list[Saved]


class Page(Asked, frozen=True):
    """The article that the reader has open."""

    text: Text
    title: Line | None = None
    url: Line | None = None


class Relative(Entry, frozen=True):
    similarity: float
    # Null until it has been judged, or if it cannot be.
    verdict: Verdict | None = None


class Related(Result, frozen=True):
    """The articles come at once. The event is repeated as their verdicts are added."""

    type: Literal["related"] = "related"
    library_size: int
    articles: list[Relative]
    done: bool


class Comparison(Page, frozen=True):
    # The library's article to compare the page with.
    id: Id


class Clash(Result, frozen=True):
    subject: str
    # The page's sentence, and the other article's on the same point.
    ours: Excerpt
    theirs: str
    their_side: Literal["for", "against"]


class Clashes(Result, frozen=True):
    clashes: list[Clash]


class Inquiry(Asked, frozen=True):
    keyword: Line
    # opinion: only opinions count, by their polarity towards the topic's subject. paper: plain sentiment of all.
    variant: Variant = "opinion"
    # The least balance, r′, of a controversy.
    threshold: float = Field(0.8, ge=0, le=1)


class Voice(Result, frozen=True):
    text: str
    outlet: str
    url: str | None
    title: str | None


class Sides(Result, frozen=True, populate_by_name=True, serialize_by_alias=True):
    keywords: list[str]
    # What the sentences are for or against. The paper's variant has none.
    subject: str | None
    # How many sentences it has, with or without a side.
    size: int
    for_: list[Voice] = Field(alias="for")
    against: list[Voice]


class Topic(Sides, frozen=True):
    """An upper topic, with the sentences that represent its outlets for and against."""

    # The keywords of each of its lower topics.
    subtopics: list[list[str]]
    # Its place on a map on which similar topics lie close, from 0 to 1.
    x: float
    y: float


class OutletStance(Result, frozen=True):
    outlet: str
    sentences_for: int
    sentences_against: int


class Controversy(Sides, frozen=True):
    # Its upper topic, as an index into `topics`.
    topic: int
    balance: float
    outlets: list[OutletStance]


class Controversies(Result, frozen=True):
    type: Literal["controversies"] = "controversies"
    keyword: str
    variant: Variant
    threshold: float
    # With the keyword; those left without aggregators and copies; their outlets; the sentences that were clustered.
    found: int
    articles: int
    outlets: int
    sentences: int
    # The sites that copies most often come from.
    providers: list[str]
    topics: list[Topic]
    controversies: list[Controversy]


Relating = Annotated[Progress | Related, Field(discriminator="type")]
Inquiring = Annotated[Progress | Controversies, Field(discriminator="type")]
