"""Builds the browser extension into the package, so that a wheel's user needs no Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ExtensionHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # In a checkout, `make` builds it.
        if version == "editable":
            return
        if not (npm := shutil.which("npm")):
            raise SystemExit(
                "Installing Plumbline from source builds its browser extension, which needs Node 20 or later "
                "(https://nodejs.org). Install Node, or install a wheel instead."
            )
        folder = Path(self.root, "extension")
        if not (folder / "node_modules" / "esbuild").exists():
            subprocess.run([npm, "ci", "--omit=dev", "--no-audit", "--no-fund"], cwd=folder, check=True)
        subprocess.run([npm, "run", "build"], cwd=folder, check=True)
