"""The stages that train the text encoder. Each is kept on disk, so an interrupted run goes on where it stopped."""

import hashlib
import pickle
import random
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from plumbline.errors import PlumblineError
from plumbline.text.labelled import Judged, Labelled, Story, fingerprint
from plumbline.text.masks import Mask, Masked
from plumbline.text.names import PERSON, NameList
from plumbline.text.sentences import split_sentences
from plumbline.text.spans import Edit
from plumbline_export import examples
from plumbline_export.datasets import Claim, Corpus, Mention
from plumbline_export.examples import Example
from plumbline_export.fitting import Schedule
from plumbline_export.network import Network

_Row = TypeVar("_Row", bound=Labelled)
_Item = TypeVar("_Item")
# A name that the list lacks reaches the model as it is, so some training texts show an arbitrary one.
_STRANGERS = 0.2


@dataclass(frozen=True)
class Recipe:
    student: str = "intfloat/e5-small-v2"
    teacher: str | None = "FacebookAI/roberta-base"
    # Numbers of sentences.
    teacher_weak: int = 10_000
    taught_from_articles: int = 24_000
    taught_from_weak: int = 14_000
    seed: int = 0


class Training:
    """Weak labels first, then a larger teacher's beliefs about ordinary news, then people's labels."""

    def __init__(self, corpus: Corpus, recipe: Recipe, mask: Mask, stages: Path) -> None:
        self._corpus, self._recipe, self._mask, self._stages = corpus, recipe, mask, stages
        self._judged = corpus.judged()
        self._stories = corpus.read("basil", Story)
        self._labels: set[str] = set()
        if not self._gold:
            raise PlumblineError(
                f"{corpus.folder} has no sentences to train on. Add a table with the columns text and label."
            )
        stages.mkdir(parents=True, exist_ok=True)

    def student(self) -> Path:
        chance = self._chance("student")
        model, taught = self.pretrained_student(), self.taught()
        if taught:
            model = self._fit("distilled", model, taught + self._side_tasks, Schedule(1e-4))
        # The teacher's beliefs stay in the mix, or ordinary news would be forgotten for BABE's.
        reminder = _sample(taught, 2 * len(self._gold), chance)
        mix = self._gold * 2 + self._slant + self._side_tasks + reminder
        # A small table of the user's needs more passes to get enough steps.
        return self._fit("final", model, mix, Schedule(5e-5, epochs=min(5, 1 + 4000 // len(mix))))

    def pretrained_student(self) -> str | Path:
        if not self._weak:
            return self._recipe.student
        mask = self._varied_mask("weak")
        weak = [examples.from_judged(row, mask) for row in self._weak]
        return self._fit("weak", self._recipe.student, weak, Schedule(1e-4))

    def taught(self) -> list[Example]:
        """Sentences without people's labels, labelled by the teacher."""
        recipe, chance, mask = self._recipe, self._chance("teacher"), self._varied_mask("teacher")
        articles = [row for row in self._judged if row.unit == "article" and row.split == "train"]
        unlabelled = self._unseen(examples.sample_sentences(articles, recipe.taught_from_articles, chance))
        unlabelled += _sample(self._weak, recipe.taught_from_weak, chance)
        if not recipe.teacher or not unlabelled:
            return []
        teacher: str | Path = recipe.teacher
        if weak := [examples.from_judged(row, mask) for row in _sample(self._weak, recipe.teacher_weak, chance)]:
            teacher = self._fit("teacher-weak", teacher, weak, Schedule(3e-5, frozen_layers=3))
        mix = self._gold * 3 + self._slant * 2
        teacher = self._fit("teacher", teacher, mix, Schedule(2.5e-5, batch_size=24, frozen_layers=3))
        texts = [Masked(row.text, mask, row.date).text for row in unlabelled]

        def label(folder: Path) -> None:
            labelled = Network(teacher).label(texts, "Labelling with the teacher")
            (folder / "examples.pickle").write_bytes(pickle.dumps(labelled))

        stage = self._stage("taught", (teacher, texts), label)
        taught: list[Example] = pickle.loads((stage / "examples.pickle").read_bytes())
        return taught

    @cached_property
    def _gold(self) -> list[Example]:
        mask = self._varied_mask("gold")
        rows = [row for row in self._judged if row.unit == "sentence" and row.split == "train"]
        return [examples.from_judged(row, mask) for row in self._unseen(rows)]

    @cached_property
    def _slant(self) -> list[Example]:
        mask = self._varied_mask("slant")
        return [e for story in self._stories if story.split == "train" for e in examples.from_story(story, mask)]

    @cached_property
    def _side_tasks(self) -> list[Example]:
        mask = self._varied_mask("side")
        claims = [examples.from_claim(row, mask) for row in self._training_rows("claimbuster", Claim)]
        return claims + [examples.from_mention(row, mask) for row in self._training_rows("newsmtsc", Mention)]

    @cached_property
    def _weak(self) -> list[Judged]:
        return self._training_rows("annolexical", Judged)

    def _training_rows(self, name: str, kind: type[_Row]) -> list[_Row]:
        return self._unseen(row for row in self._corpus.read(name, kind) if row.split == "train")

    def _unseen(self, rows: Iterable[_Row]) -> list[_Row]:
        """Without the sentences that a validation or test split holds too: the sets draw on the same outlets."""
        return [row for row in rows if fingerprint(row.text) not in self._held_out]

    @cached_property
    def _held_out(self) -> set[int]:
        rows = [row for row in self._judged if row.split != "train"]
        texts = [row.text for row in rows] + [s.text for row in rows for s in split_sentences(row.text)]
        texts += [s.text for story in self._stories if story.split != "train" for s in story.sentences]
        return set(map(fingerprint, texts))

    def _chance(self, purpose: str) -> random.Random:
        """Each purpose has its own stream, so that stages can run in any order or side by side."""
        return random.Random(f"{self._recipe.seed} {purpose}")

    def _varied_mask(self, purpose: str) -> Mask:
        if not isinstance(self._mask, NameList):
            return self._recording_mask
        return partial(_with_strangers, self._mask, sorted(self._mask.surnames), self._chance(f"names {purpose}"))

    def _recording_mask(self, text: str, day: date | None) -> list[Edit]:
        edits = self._mask(text, day)
        self._labels.update(edit.replacement for edit in edits if edit.replacement)
        return edits

    def _fit(self, name: str, source: str | Path, mix: list[Example], schedule: Schedule) -> Path:
        def fit(folder: Path) -> None:
            network = Network(source, self._recipe.seed)
            network.add_tokens(self._labels)
            network.fit(mix, schedule, f"Training ({name}, {len(mix):,} sentences)")
            network.save(folder)

        return self._stage(name, (source, mix, schedule, self._recipe.seed), fit)

    def _stage(self, name: str, inputs: object, make: Callable[[Path], None]) -> Path:
        digest = hashlib.sha256(repr(inputs).encode(errors="replace")).hexdigest()[:12]
        folder = self._stages / f"{name}-{digest}"
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                unfinished = folder.with_suffix(".part")
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                make(unfinished)
                unfinished.rename(folder)
        return folder


def _sample(items: Sequence[_Item], count: int, chance: random.Random) -> list[_Item]:
    return chance.sample(items, min(count, len(items)))


def _with_strangers(
    names: NameList, surnames: list[str], chance: random.Random, text: str, day: date | None
) -> list[Edit]:
    person = chance.choice(surnames).capitalize() if surnames and chance.random() < _STRANGERS else PERSON
    return names.edits(text, person)
