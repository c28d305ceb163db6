"""Which encoder serves: the shipped one, or the one that the user chose."""

from pathlib import Path

from plumbline import storage
from plumbline.models.card import Role

SHIPPED = Path(__file__).parent / "shipped"


class _Chosen(storage.Stored, frozen=True):
    folders: dict[str, Path] = {}


def model_folder(home: Path, role: Role) -> Path:
    return _chosen(home).get(role, SHIPPED / role)


def choose(home: Path, role: Role, folder: Path) -> None:
    storage.save(home / "models.json", _Chosen(folders=_chosen(home) | {role: folder.resolve()}))


def reset(home: Path) -> None:
    (home / "models.json").unlink(missing_ok=True)


def _chosen(home: Path) -> dict[str, Path]:
    return (storage.load(home / "models.json", _Chosen) or _Chosen()).folders
