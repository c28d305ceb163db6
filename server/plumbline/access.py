"""Who may use the server: the local CLI, and each extension that the user approved."""

import hashlib
import hmac
import secrets
import threading
import time
from datetime import date
from pathlib import Path

from pydantic import BaseModel, Field

from plumbline import storage

CLI = "cli"
_PATIENCE = 600  # seconds that a request to pair waits for its approval
_MOST_PENDING = 20


class Key(BaseModel, frozen=True):
    id: str = Field(default_factory=lambda: secrets.token_hex(12))
    token: str = Field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    browser: str = ""
    origin: str = ""
    created: date = Field(default_factory=date.today)

    def proof(self, nonce: str, port: int) -> str:
        """Shows that the server knows the token. The port keeps another program from passing on the challenge."""
        return hmac.new(self.token.encode(), f"{nonce}:{port}".encode(), hashlib.sha256).hexdigest()


class Keys(storage.Stored, frozen=True):
    # Where the server last listened.
    port: int
    cli: Key = Field(default_factory=lambda: Key(id=CLI))
    paired: list[Key] = []


def read_keys(home: Path) -> Keys | None:
    return storage.load(home / "keys.json", Keys)


class Keyring:
    """For the process that owns the home folder."""

    def __init__(self, home: Path, port: int) -> None:
        self._path = home / "keys.json"
        self._guard = threading.Lock()
        self._pending: dict[str, tuple[Key, float]] = {}
        self._keys = read_keys(home) or Keys(port=port)
        self._store(port=port)

    @property
    def paired(self) -> list[Key]:
        return self._keys.paired

    def by_id(self, key_id: str) -> Key | None:
        return next((key for key in (self._keys.cli, *self.paired) if key.id == key_id), None)

    def by_token(self, token: str) -> Key | None:
        keys = (self._keys.cli, *self.paired)
        return next((key for key in keys if hmac.compare_digest(key.token.encode(), token.encode())), None)

    def ask(self, browser: str, origin: str) -> Key:
        """The key opens nothing until it is approved."""
        key = Key(browser=browser, origin=origin)
        with self._guard:
            self._pending = dict(list(self._pending.items())[1 - _MOST_PENDING :])
            self._pending[key.id] = key, time.monotonic() + _PATIENCE
        return key

    def pending(self, key_id: str) -> Key | None:
        key, deadline = self._pending.get(key_id, (None, 0))
        return key if time.monotonic() < deadline else None

    def approve(self, key_id: str) -> None:
        with self._guard:
            if key := self.pending(key_id):
                self._store(paired=[*self.paired, key])
                del self._pending[key_id]

    def revoke(self, key_id: str) -> None:
        with self._guard:
            self._pending.pop(key_id, None)
            self._store(paired=[key for key in self.paired if key.id != key_id])

    def _store(self, **changes: object) -> None:
        keys = self._keys.model_copy(update=changes)
        storage.save(self._path, keys)
        self._keys = keys
