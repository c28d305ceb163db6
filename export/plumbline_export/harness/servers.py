"""Servers on the loopback address: Plumbline's, llama.cpp's, and one for web pages."""

import os
import shutil
import socket
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
from werkzeug.serving import WSGIRequestHandler, make_server

from plumbline.access import read_keys
from plumbline.errors import PlumblineError


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Process:
    """A server that has answered at /health."""

    def __init__(self, command: Sequence[str | Path], port: int, log: Path) -> None:
        self._command, self.port, self.log = command, port, log
        self.url = f"http://127.0.0.1:{port}"
        self.start()

    def start(self) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PLUMBLINE_")}
        with self.log.open("ab") as log:
            self.process = psutil.Popen(list(map(str, self._command)), stdout=log, stderr=log, env=environment)
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.HTTPError):
                httpx.get(f"{self.url}/health", trust_env=False, verify=False).raise_for_status()
                return
            time.sleep(0.05)
        self.stop()
        raise PlumblineError(f"{self._command[0]} did not start:\n{self.log.read_text()[-2000:]}")

    def stop(self) -> None:
        with suppress(psutil.Error):
            self.process.terminate()
        self.process.wait()

    @property
    def megabytes(self) -> float:
        """Resident memory, with that of its children."""
        return sum(p.memory_info().rss for p in [self.process, *self.process.children(recursive=True)]) / 1e6


class Server(Process):
    def __init__(self, home: Path, *flags: str | Path) -> None:
        self.home, port = home, free_port()
        home.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "plumbline", "serve", "--home", home, "--port", str(port), *flags]
        super().__init__(list(map(str, command)), port, home / "output.txt")

    def client(self) -> httpx.Client:
        keys = read_keys(self.home)
        headers = {"Authorization": f"Bearer {keys.cli.token}"} if keys else {}
        return httpx.Client(base_url=self.url, headers=headers, trust_env=False, verify=False, timeout=600)


def llama_server(gguf: Path, log: Path, *flags: str) -> Process:
    if not (program := shutil.which("llama-server")):
        raise PlumblineError("llama-server is not on the PATH. conda-forge has it, in the package llama.cpp.")
    port = free_port()
    return Process([program, "--model", gguf, "--host", "127.0.0.1", "--port", str(port), *flags], port, log)


class _Quiet(WSGIRequestHandler):
    def log(self, *_: Any) -> None:
        pass


@contextmanager
def serving(app: Any, port: int = 0) -> Iterator[str]:
    """Runs a WSGI application, and gives its address."""
    server = make_server("127.0.0.1", port, app, threaded=True, request_handler=_Quiet)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        server.server_close()
