"""Plumbline shows where a text leans, and why."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plumbline.client import Plumbline
    from plumbline.errors import PlumblineError

__all__ = ["Plumbline", "PlumblineError"]


def __getattr__(name: str) -> object:
    """Imported on first use, because the LLM's worker and `--help` need none of it."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("plumbline.client" if name == "Plumbline" else "plumbline.errors"), name)
