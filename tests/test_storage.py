"""What users stored must open in every later version. The records below are format 1, and are never edited."""

import sqlite3
from contextlib import closing

import pytest

from plumbline import storage
from plumbline.access import Keyring, Keys
from plumbline.bias.corrections import Correction, Corrections
from plumbline.errors import PlumblineError, StorageFailed
from plumbline.models.choice import model_folder
from plumbline.settings import load_settings

KEYS = """{"format": 1, "port": 8737,
"cli": {"id": "cli", "token": "c", "browser": "", "origin": "", "created": "2027-01-04"},
"paired": [{"id": "a", "token": "t", "browser": "Chrome", "origin": "chrome-extension://x", "created": "2027-01-04"}]}
"""
CORRECTIONS = """CREATE TABLE corrections (text PRIMARY KEY, label, unit, day); PRAGMA user_version = 1;
INSERT INTO corrections VALUES ('It rained.', 'biased', 'sentence', '2027-01-04');"""


def test_format_1_opens(tmp_path):
    (tmp_path / "keys.json").write_text(KEYS)
    (tmp_path / "models.json").write_text('{"format": 1, "folders": {"text": "mine"}}')
    with closing(sqlite3.connect(tmp_path / "corrections.sqlite")) as database:
        database.executescript(CORRECTIONS)
    assert Keyring(tmp_path, 9000).by_token("t").browser == "Chrome"
    assert model_folder(tmp_path, "text").name == "mine"
    assert Corrections(tmp_path).as_json_lines() == '{"text":"It rained.","label":"biased","unit":"sentence"}\n'


def test_a_later_correction_replaces_the_earlier(home):
    for label in ("biased", "neutral"):
        Corrections(home).add(Correction(text="It rained.", label=label))
    assert Correction.model_validate_json(Corrections(home).as_json_lines()).label == "neutral"


@pytest.mark.parametrize(
    ("content", "message"), [(KEYS.replace('"format": 1', '"format": 2'), "newer"), ("{", "damaged")]
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(tmp_path, content, message):
    (tmp_path / "keys.json").write_text(content)
    with pytest.raises(StorageFailed, match=message):
        Keyring(tmp_path, 9000)
    assert (tmp_path / "keys.json").read_text() == content


def test_a_full_disk_loses_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "keys.json").write_text(KEYS)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(StorageFailed, match="No space"):
        storage.save(tmp_path / "keys.json", Keys(port=1))
    assert (tmp_path / "keys.json").read_text() == KEYS


def test_a_flag_beats_the_environment_which_beats_the_file(home, monkeypatch):
    home.mkdir()
    (home / "config.toml").write_text("port = 1\ntau = 0.2\nidle_minutes = 3")
    monkeypatch.setenv("PLUMBLINE_PORT", "2")
    monkeypatch.setenv("PLUMBLINE_TAU", "0.3")
    settings = load_settings(port="3")
    assert (settings.port, settings.tau, settings.idle_minutes) == (3, 0.3, 3)
    with pytest.raises(PlumblineError, match="port"):
        load_settings(port="many")
