"""From a folder of data to a calibrated checkpoint."""

import json
import shutil
import tempfile
from pathlib import Path

from plumbline import storage
from plumbline.errors import PlumblineError
from plumbline.models.card import CARD, Card
from plumbline.models.encoder import HOLDERS, NAMES, TAGGER, Encoder, load_mask
from plumbline.text.masks import Mask, MaskKind
from plumbline_export.calibration import calibrate
from plumbline_export.datasets import Corpus
from plumbline_export.name_list import build_name_list
from plumbline_export.onnx_export import export_tagger, export_unchecked, require_replaceable
from plumbline_export.recipe import Recipe, Training
from plumbline_export.sample import SAMPLE


def train(corpus: Corpus, recipe: Recipe, kind: MaskKind, tagger: str, out: Path) -> None:
    require_replaceable(out, "config.json")
    with tempfile.TemporaryDirectory() as temporary:
        draft, exported = Path(temporary, "checkpoint"), Path(temporary, "onnx")
        mask = write_mask(corpus, kind, tagger, draft)
        shutil.copytree(Training(corpus, recipe, mask, out.parent / "stages").student(), draft, dirs_exist_ok=True)
        card = Card(name=out.resolve().name, mask=kind, longest=256)
        storage.save(draft / CARD, card, private=False)
        # Scores are fitted to the int8 model, since that is what serves.
        export_unchecked(str(draft), exported)
        calibration = calibrate(Encoder(exported), corpus)
        storage.save(draft / CARD, card.model_copy(update={"calibration": calibration}), private=False)
        if held_out := [row.text for row in corpus.judged() if row.unit == "sentence" and row.split == "validation"]:
            (draft / SAMPLE).write_text(json.dumps(held_out[:1000]), "utf-8")
        (out / SAMPLE).unlink(missing_ok=True)
        shutil.copytree(draft, out, dirs_exist_ok=True)


def write_mask(corpus: Corpus, kind: MaskKind, tagger: str, folder: Path) -> Mask:
    """Puts what the mask needs beside the model, so that serving applies the very same one."""
    folder.mkdir(parents=True, exist_ok=True)
    holders = corpus.holders()
    if kind == "names":
        texts = (row.text for row in corpus.judged() if row.split == "train")
        names = build_name_list(holders, texts)
        (folder / NAMES).write_text(json.dumps({key: sorted(words) for key, words in names}), "utf-8")
    if kind.startswith("office"):
        if not holders:
            raise PlumblineError(f'The mask "{kind}" needs a table named officeholders in {corpus.folder}.')
        (folder / HOLDERS).write_text("".join(holder.model_dump_json() + "\n" for holder in holders), "utf-8")
    if kind not in ("names", "none") and not (folder / TAGGER).exists():
        export_tagger(tagger, folder / TAGGER)
    return load_mask(folder, kind)
