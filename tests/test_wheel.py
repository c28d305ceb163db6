import os
import subprocess
import sys
import zipfile
from pathlib import Path

from texts import BIASED

BUILD = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory"]
ROOT = Path(__file__).parents[1]


def test_a_wheel_carries_the_extension_and_gives_verdicts_from_an_odd_path(tmp_path):
    subprocess.run([*BUILD, tmp_path], cwd=ROOT, check=True)
    (wheel,), site = tmp_path.glob("*.whl"), tmp_path / "sité packages"
    zipfile.ZipFile(wheel).extractall(site)

    def plumbline(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"}
        command = [sys.executable, "-m", "plumbline", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    assert plumbline("check", BIASED).startswith("biased")
    assert str(site / "plumbline" / "extension") in plumbline("doctor")
    for name in ("extension/firefox/manifest.json", "extension/chromium/panel.js", "library/templates/report.html"):
        assert (site / "plumbline" / name).exists()


def test_a_source_install_without_node_names_it(tmp_path):
    done = subprocess.run([*BUILD, tmp_path], cwd=ROOT, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert (done.returncode, "needs Node 20" in done.stderr) == (1, True)
