"""Tables of texts that are labelled biased or neutral, read into typed records."""

import ast
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError, model_validator

from plumbline.errors import PlumblineError, explain_invalid
from plumbline.text.dates import LooseDate
from plumbline.text.sentences import LONGEST_SENTENCE
from plumbline.text.tables import Row, read_table

Split = Literal["train", "validation", "test"]
_Record = TypeVar("_Record", bound=BaseModel)
_Labelled = TypeVar("_Labelled", bound="Labelled")

_SPELLINGS = {
    **dict.fromkeys(["biased", "bias", "1", "1.0", "true", "yes"], "biased"),
    **dict.fromkeys(["neutral", "nonbiased", "unbiased", "notbiased", "0", "0.0", "false", "no"], "neutral"),
}
_ARTICLE_SETS = ("hyperpartisan", "allsides")


def lower(value: object) -> str:
    return str(value).strip().lower()


def _bias_label(value: object) -> str:
    spelling = re.sub(r"[\s_-]", "", lower(value))
    if spelling not in _SPELLINGS:
        raise ValueError(f'"{value}" is neither biased nor neutral')
    return _SPELLINGS[spelling]


def _word_list(value: Any) -> Any:
    """A sheet's cell holds the list as text: `["a", "b"]` or `a, b`."""
    if not isinstance(value, str):
        return value
    try:
        return ast.literal_eval(value) if value.startswith("[") else re.split(r"\s*[,;]\s*", value.strip())
    except SyntaxError as error:
        raise ValueError("not a list of words") from error


BiasLabel = Annotated[Literal["biased", "neutral"], BeforeValidator(_bias_label)]


class Labelled(BaseModel, frozen=True, coerce_numbers_to_str=True):
    text: str
    label: Annotated[str, BeforeValidator(lower)]
    split: Annotated[Split, BeforeValidator(lower)] = "train"
    date: LooseDate | None = None
    dataset: str = ""


class Judged(Labelled, frozen=True):
    """A sentence or an article, judged biased or neutral."""

    label: BiasLabel
    unit: Annotated[Literal["sentence", "article"], BeforeValidator(lower)]
    title: str | None = None
    before: str | None = None
    after: str | None = None
    biased_words: Annotated[list[str], BeforeValidator(_word_list)] | None = None
    outlet: str | None = None
    lean: str | None = None
    # What an LLM that knew the label wrote of the text.
    indicator: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_unit(cls, cells: dict[str, Any]) -> dict[str, Any]:
        long = cells.get("dataset") in _ARTICLE_SETS or len(str(cells.get("text"))) > LONGEST_SENTENCE
        return {"unit": "article" if long else "sentence"} | cells

    @property
    def request(self) -> dict[str, Any]:
        """The row as `plumbline check --batch` takes it."""
        return self.model_dump(include={"text", "title", "before", "after", "unit", "date"})


class BiasSpan(BaseModel, frozen=True):
    kind: Literal["lexical", "informational"]


class StorySentence(BaseModel, frozen=True):
    text: str
    label: BiasLabel
    spans: list[BiasSpan] = []


class Story(BaseModel, frozen=True):
    """An article whose sentences are judged one by one."""

    sentences: list[StorySentence]
    split: Split = "train"
    date: LooseDate | None = None
    outlet: str = ""
    dataset: str = ""

    def rows(self) -> list[Judged]:
        """Each sentence between its neighbours."""
        texts = ["", *(sentence.text for sentence in self.sentences), ""]
        shared = {"unit": "sentence", **self.model_dump(exclude={"sentences"})}
        return [
            Judged(text=sentence.text, label=sentence.label, before=before, after=after, **shared)
            for before, sentence, after in zip(texts, self.sentences, texts[2:], strict=False)
        ]


def table_name(path: Path) -> str:
    return path.name.lower().partition(".")[0]


def read_records(path: Path, kind: type[_Record]) -> list[_Record]:
    return [_record(path, row, kind) for row in read_table(path)]


def read_judged(path: Path) -> Iterator[Judged]:
    """A row that is a story stands for its sentences."""
    for row in read_table(path):
        yield from _record(path, row, Story).rows() if "sentences" in row.cells else [_record(path, row, Judged)]


def _record(path: Path, row: Row, kind: type[_Record]) -> _Record:
    if row.problem:
        raise PlumblineError(f"{path.name}, row {row.number}: {row.problem}")
    try:
        return kind.model_validate({"dataset": table_name(path)} | row.cells)
    except ValidationError as error:
        raise PlumblineError(f"{path.name}, row {row.number}: {explain_invalid(error)}") from error


def fingerprint(text: str) -> int:
    """Equal for copies of a sentence that differ in case, spacing or punctuation."""
    letters = re.sub(r"[\W_]", "", text.lower()).encode(errors="ignore")
    return zlib.crc32(letters) << 32 | zlib.adler32(letters)


def some(rows: Iterable[_Labelled], count: int) -> list[_Labelled]:
    """A sample that does not depend on the rows' order, and that every larger one contains."""
    return sorted(rows, key=lambda row: fingerprint(row.text))[:count]
