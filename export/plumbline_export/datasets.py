"""The labelled data in a folder, read into typed records."""

import ast
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from plumbline.errors import PlumblineError, explain_invalid
from plumbline.text.dates import LooseDate
from plumbline.text.offices import Holder, read_holders
from plumbline.text.tables import TABLE_SUFFIXES, read_table

Split = Literal["train", "validation", "test"]
_Record = TypeVar("_Record", bound=BaseModel)

_SPELLINGS = {
    **dict.fromkeys(["biased", "bias", "1", "1.0", "true", "yes"], "biased"),
    **dict.fromkeys(["neutral", "nonbiased", "unbiased", "notbiased", "0", "0.0", "false", "no"], "neutral"),
}
# Tables with a job of their own. Any other table in the folder holds the user's biased and neutral texts.
_RESERVED = {
    *("annolexical", "basil", "claimbuster", "newsmtsc", "officeholders"),
    *("fake-news", "iam", "pages", "poliinfo"),
}
_ARTICLE_SETS = ("hyperpartisan", "allsides")


def _lower(value: object) -> str:
    return str(value).strip().lower()


def _bias_label(value: object) -> str:
    spelling = re.sub(r"[\s_-]", "", _lower(value))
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
    label: Annotated[str, BeforeValidator(_lower)]
    split: Annotated[Split, BeforeValidator(_lower)] = "train"
    date: LooseDate | None = None
    dataset: str = ""


class Judged(Labelled, frozen=True):
    """A sentence or an article, judged biased or neutral."""

    label: BiasLabel
    unit: Annotated[Literal["sentence", "article"], BeforeValidator(_lower)] = "sentence"
    title: str | None = None
    biased_words: Annotated[list[str], BeforeValidator(_word_list)] | None = None
    outlet: str | None = None
    lean: str | None = None


class Claim(Labelled, frozen=True):
    label: Annotated[Literal["checkable", "other"], BeforeValidator(_lower)]


class Mention(Labelled, frozen=True):
    """A sentence's sentiment towards the target between `start` and `end`."""

    label: Annotated[Literal["negative", "neutral", "positive"], BeforeValidator(_lower)]
    start: int
    end: int


class BiasSpan(BaseModel, frozen=True):
    kind: Literal["lexical", "informational"]


class StorySentence(BaseModel, frozen=True):
    text: str
    label: BiasLabel
    paragraph: int = 0
    spans: list[BiasSpan] = []


class Story(BaseModel, frozen=True):
    """An article whose sentences are judged one by one."""

    sentences: list[StorySentence]
    split: Split = "train"
    date: LooseDate | None = None
    title: str | None = None
    outlet: str = ""

    def rows(self) -> list[dict[str, str]]:
        """Each sentence between its neighbours, as `plumbline check --batch` takes it."""
        texts = ["", *(sentence.text for sentence in self.sentences), ""]
        return [
            {"unit": "sentence", "before": before, "text": text, "after": after}
            for before, text, after in zip(texts, texts[1:], texts[2:], strict=False)
        ]


def read_records(path: Path, kind: type[_Record], **defaults: str) -> list[_Record]:
    records = []
    for row in read_table(path):
        try:
            if row.problem:
                raise PlumblineError(f"{path.name}, row {row.number}: {row.problem}")
            records.append(kind.model_validate(defaults | row.cells))
        except ValidationError as error:
            raise PlumblineError(f"{path.name}, row {row.number}: {explain_invalid(error)}") from error
    return records


def fingerprint(text: str) -> int:
    """Equal for copies of a sentence that differ in case, spacing or punctuation."""
    letters = re.sub(r"[\W_]", "", text.lower()).encode(errors="ignore")
    return zlib.crc32(letters) << 32 | zlib.adler32(letters)


class Corpus:
    """The tables of one folder. A table's name, without its endings, tells its job."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise PlumblineError(f"{folder} is not a folder. Name the data with DATA=DIR.")
        self.folder = folder
        self._tables = sorted(path for path in folder.iterdir() if path.suffix.lower() in TABLE_SUFFIXES)

    def read(self, name: str, kind: type[_Record]) -> list[_Record]:
        unit = "article" if name in _ARTICLE_SETS else "sentence"
        return [row for path in self._named(name) for row in read_records(path, kind, dataset=name, unit=unit)]

    def judged(self) -> list[Judged]:
        names = sorted({_name(path) for path in self._tables} - _RESERVED)
        return [row for name in names for row in self.read(name, Judged)]

    def holders(self) -> list[Holder]:
        return [holder for path in self._named("officeholders") for holder in read_holders(path)]

    def _named(self, name: str) -> Iterator[Path]:
        return (path for path in self._tables if _name(path) == name)


def _name(path: Path) -> str:
    return path.name.lower().partition(".")[0]
