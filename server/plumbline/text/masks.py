"""What an encoder is shown in place of names: a name list, or one of Murayama et al.'s six inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from plumbline.text.offices import Offices
from plumbline.text.spans import Edit, Rewritten, Span
from plumbline.text.typography import plain

MaskKind = Literal["names", "none", "delete", "tags", "office", "office+delete", "office+tags"]
# Given a text in plain typography and its date, the edits to make.
Mask = Callable[[str, date | None], list[Edit]]


class Entity(NamedTuple):
    span: Span
    # PER, LOC, ORG or MISC.
    tag: str


def unmasked(text: str, day: date | None) -> list[Edit]:
    return []


@dataclass(frozen=True)
class EntityMask:
    kind: MaskKind
    find_entities: Callable[[str], list[Entity]]
    offices: Offices

    def __call__(self, text: str, day: date | None) -> list[Edit]:
        steps = self.kind.split("+")
        edits = []
        for span, tag in self.find_entities(text):
            person = "office" in steps and tag == "PER"
            if person and (office := self.offices.office(span.of(text), day or date.today())):
                edits.append(Edit(span, "_".join(office.upper().split())))
            elif "tags" in steps:
                edits.append(Edit(span, tag))
            elif "delete" in steps:
                edits.append(Edit(span, ""))
        return edits


class Masked:
    """A text as the encoder reads it, with the way back to the text as given."""

    def __init__(self, source: str, mask: Mask, day: date | None = None) -> None:
        self._plain = plain(source)
        self.edits = mask(self._plain.text, day)
        self._masked = Rewritten(self._plain.text, self.edits)
        self.text = self._masked.text

    def to_source(self, span: Span) -> Span:
        return self._plain.to_source(self._masked.to_source(span))

    def from_source(self, span: Span) -> Span:
        return self._masked.from_source(self._plain.from_source(span))
