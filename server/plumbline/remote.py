"""The running server, as the CLI and the Python API reach it. It offers what a `Core` does."""

import secrets
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

import httpx
from pydantic import TypeAdapter
from pydantic_core import to_json

from plumbline.access import CLI, Key, read_keys
from plumbline.errors import PlumblineError, TooLarge, error_of
from plumbline.protocol import LARGEST_BODY, STATUS, Call, Operation, Stream
from plumbline.records import Asked, Failed, Failure
from plumbline.settings import Settings

_Asked = TypeVar("_Asked", bound=Asked)
_Answer = TypeVar("_Answer")


class Remote:
    def __init__(self, settings: Settings, key: Key, port: int) -> None:
        self._settings, self._key, self.port = settings, key, port
        # No proxy may carry the text, and plain HTTP needs no certificates, which are slow to load.
        self._client = httpx.Client(base_url=f"http://127.0.0.1:{port}/v1", trust_env=False, verify=False, timeout=None)

    @classmethod
    def find(cls, settings: Settings) -> Self | None:
        """The server that owns this home folder, if it runs."""
        if not (keys := read_keys(settings.home)):
            return None
        remote = cls(settings, keys.cli, keys.port)
        if remote._proves_itself():
            return remote
        remote.close()
        return None

    def close(self) -> None:
        self._client.close()

    def call(self, call: Call[_Asked, _Answer], asked: _Asked) -> _Answer:
        with self._call(call, asked) as response:
            answer: _Answer = call.answer.model_validate_json(response.read())
            return answer

    def stream(self, stream: Stream[_Asked, _Answer], asked: _Asked) -> Generator[_Answer, None, None]:
        events: TypeAdapter[_Answer | Failed] = TypeAdapter(Failed | stream.answer)
        with self._call(stream, asked) as response:
            # iter_lines would also break at U+2028, which JSON leaves as it is.
            rest = b""
            for chunk in response.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                for event in map(events.validate_json, lines):
                    if isinstance(event, Failed):
                        raise error_of(event.code, event.error)
                    yield event

    def _require_same_llm(self) -> None:
        wanted = self._settings.fingerprint
        if wanted and (different := wanted.items() - self.call(STATUS, Asked()).fingerprint.items()):
            raise PlumblineError(
                f'The running server has another "{min(different)[0]}" setting. Restart it with yours.'
            )

    def _proves_itself(self) -> bool:
        nonce = secrets.token_hex(16)
        try:
            reply = self._client.post("/hello", json={"id": CLI, "nonce": nonce}, timeout=5).json()
        except (httpx.HTTPError, ValueError):
            return False
        return bool(reply == {"proof": self._key.proof(nonce, self.port)})

    @contextmanager
    def _call(self, operation: Operation[_Asked, _Answer], body: _Asked) -> Iterator[httpx.Response]:
        if operation.uses_llm or body.uses_llm:
            self._require_same_llm()
        content = to_json(body) if operation.method == "POST" else b""
        if len(content) >= LARGEST_BODY:
            raise TooLarge(f"The request is over {LARGEST_BODY // 1_000_000} MB. Check the text in parts.")
        headers = {"Authorization": f"Bearer {self._key.token}"}
        stopped = PlumblineError("The server stopped before it answered. Try again.")
        # Another program may have taken the port since the last call.
        if not self._proves_itself():
            raise stopped
        try:
            with self._client.stream(operation.method, operation.path, content=content, headers=headers) as response:
                if response.is_error:
                    failure = Failure.model_validate_json(response.read())
                    raise error_of(failure.code, failure.error)
                yield response
        except httpx.HTTPError as error:
            raise stopped from error
