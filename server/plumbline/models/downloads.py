"""Fetching files from the Hugging Face hub. A file appears under its name only when it is whole."""

from contextlib import suppress
from pathlib import Path

from plumbline.errors import LlmUnavailable
from plumbline.models.catalogue import Source


def download(source: Source, models: Path) -> Path:
    from huggingface_hub import HfApi, hf_hub_download
    from huggingface_hub.utils import disable_progress_bars, filter_repo_objects  # type: ignore[attr-defined]

    disable_progress_bars()
    folder = source.folder(models)
    try:
        # snapshot_download would take a half-filled folder for a whole one when the hub is out of reach.
        names = list(source.files)
        if any("*" in name for name in names):
            names = list(filter_repo_objects(HfApi().list_repo_files(source.repository), allow_patterns=names))
        if not names:
            raise FileNotFoundError(f"it has no file like {source.files[0]}")
        for name in names:
            hf_hub_download(source.repository, name, local_dir=folder)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or str(error).strip().splitlines()[0]
        raise LlmUnavailable(f"Cannot fetch {source.repository}: {cause}") from error
    return folder


def fetched_bytes(source: Source, models: Path) -> int:
    total = 0
    for path in source.folder(models).rglob("*"):
        # A file is renamed when it is whole.
        with suppress(OSError):
            total += path.stat().st_size
    return total


def fetched(source: Source, models: Path) -> Path:
    """The folder with the source's files. The hub is asked only if one is missing."""
    folder = source.folder(models)
    return folder if all((folder / name).exists() for name in source.files) else download(source, models)
