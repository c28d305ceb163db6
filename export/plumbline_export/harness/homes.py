"""A home folder for one measurement."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plumbline.settings import load_settings


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        yield share_downloads(Path(home))


def share_downloads(home: Path) -> Path:
    """Makes a home folder that has the user's downloads, and nothing else of theirs."""
    downloads = load_settings().home / "models"
    for folder in (downloads, home):
        folder.mkdir(parents=True, exist_ok=True)
    if not (home / "models").exists():
        (home / "models").symlink_to(downloads, target_is_directory=True)
    return home
