"""The settings of a run of the grid."""

from dataclasses import dataclass

from plumbline_export.describing import Describer
from plumbline_export.fitting import Schedule
from plumbline_export.grid.thesis import LONGEST, ThesisDescriber
from plumbline_export.indicators import BASE


@dataclass(frozen=True)
class Preset:
    describer: type[Describer]
    base: str
    schedule: Schedule
    # Characters that the LLM reads of an article that is not reduced.
    cut: int


PRESETS = {
    # A hundred items make few steps, so there are more passes at a higher rate.
    "plumbline": Preset(Describer, BASE, Schedule(1e-4, epochs=5, batch_size=8, longest=256), cut=1200),
    # Table 4.2.
    "thesis": Preset(
        ThesisDescriber, "google-bert/bert-base-uncased", Schedule(2e-5, epochs=3, batch_size=8, longest=512), LONGEST
    ),
}
