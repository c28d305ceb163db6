"""Having the LLM read labelled rows in bulk, with the code that serves readers."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from plumbline.bias.alignment import Aligned, Alignment, align
from plumbline.bias.descriptor import aspects_alone, descriptor_prompt
from plumbline.bias.passage import Passage
from plumbline.bias.request import Request
from plumbline.bias.verdict import judge
from plumbline.errors import PlumblineError
from plumbline.models.llm.prompt import Lines, Prompt
from plumbline.models.suite import Models
from plumbline.records import Label, outcome
from plumbline.settings import load_settings
from plumbline.text.labelled import Judged, some

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
# Their thirty lines are decoded as one batch, and an interruption loses no more than that.
_PORTION = 6


def cache_folder() -> Path:
    return load_settings().llm_cache or Path("runs/written")


def cached_models() -> closing[Models]:
    """The models in use, beside any running server. What the LLM writes is kept, so that a run can be resumed."""
    return closing(Models(load_settings(llm_cache=cache_folder()), shared=True))


def judgeable(rows: Sequence[Judged], count: int) -> list[Judged]:
    """A sample without the texts that Plumbline refuses to judge."""
    return list(islice(filter(_passage, some(rows, len(rows))), count))


def _passage(row: Judged) -> Passage | None:
    with suppress(PlumblineError):
        return Passage.of(Request.model_validate(row.request))
    return None


def in_portions(work: Callable[[Sequence[_Item]], list[_Result]], items: Sequence[_Item], title: str) -> list[_Result]:
    starts = track(range(0, len(items), _PORTION), f"{title} ({len(items):,})", console=Console(stderr=True))
    return [result for start in starts for result in work(items[start : start + _PORTION])]


class Describer:
    def __init__(self, models: Models) -> None:
        self.models = models

    def align(self, rows: Sequence[Judged], how: Alignment) -> list[Aligned]:
        passages = list(filter(None, map(_passage, rows)))
        return outcome(align(self.models, passages, judge(self.models.encoder, passages), how, bulk=True))

    def write(self, prompts: Sequence[Prompt]) -> Lines:
        return outcome(self.models.write(prompts, bulk=True))

    def describe(self, rows: Sequence[Judged], how: Alignment, told: bool) -> list[str]:
        """Indicators if the LLM is `told` the labels, and otherwise descriptors."""

        def portion(rows: Sequence[Judged]) -> list[str]:
            return self._descriptors(self.align(rows, how), [row.label if told else None for row in rows])

        return in_portions(portion, rows, "Writing indicators" if told else "Writing descriptors")

    def _descriptors(self, aligned: Sequence[Aligned], labels: Sequence[Label | None]) -> list[str]:
        return list(map(aspects_alone, self.write(list(map(descriptor_prompt, aligned, labels)))))
