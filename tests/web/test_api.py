import json
import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest

from faults import endpoint, eventually
from plumbline import Plumbline, PlumblineError
from plumbline.access import Key
from texts import ASPECTS, BIASED, NEUTRAL, SLANTED_ARTICLE

EXTENSION = {"Origin": "chrome-extension://abc"}


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


def test_only_health_needs_no_token(stranger):
    assert stranger.get("/health").json()["status"] == "ok"
    for path in ("check", "check/batch", "explain", "rewrite", "corrections"):
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert stranger.post(f"/v1/{path}", json={"text": BIASED}, headers=headers).status_code == 401


@pytest.mark.parametrize("headers", [{"Host": "news.test"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}])
def test_another_host_name_or_a_web_origin_is_refused_even_with_the_token(client, headers):
    response = client.post("/v1/check", json={"text": BIASED}, headers=headers)
    assert response.status_code == 403
    assert not [name for name in response.headers if name.startswith("access-control")]


def test_a_token_works_from_its_approval_to_its_revocation(server, stranger):
    assert stranger.post("/v1/pair", json={"browser": "Test"}).status_code == 403
    key = Key(**stranger.post("/v1/pair", json={"browser": "<b>Test"}, headers=EXTENSION).json())
    bearer, page = {"Authorization": f"Bearer {key.token}"}, stranger.get(f"/pair/{key.id}")
    assert "&lt;b&gt;Test" in page.text
    assert stranger.post(f"/pair/{key.id}", data={"token": "guess"}).status_code == 403
    assert stranger.get("/v1/status", headers=bearer).status_code == 401
    stranger.post(f"/pair/{key.id}", data={"token": re.search(r'name="token" value="(.*?)"', page.text)[1]})
    assert stranger.get("/v1/status", headers=bearer).status_code == 200
    proof = stranger.post("/v1/hello", json={"id": key.id, "nonce": "n" * 16}).json()["proof"]
    assert key.proof("n" * 16, server.port + 1) != proof == key.proof("n" * 16, server.port)
    stranger.delete("/v1/pair", headers=bearer)
    assert stranger.get("/v1/status", headers=bearer).status_code == 401


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes.")
def test_the_tokens_are_readable_by_their_owner_alone(server):
    assert (server.home / "keys.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b"[]", 400),
        (b'{"text": null}', 400),
        (b'{"text": "Hi"}', 422),
        (b'{"text": "%s"}' % (b"a" * 1_000_001), 413),
    ],
    ids=["broken", "list", "null", "short", "long"],
)
@pytest.mark.parametrize("path", ["check", "explain"])
def test_bad_input_gets_a_message(client, path, body, status):
    response = client.post(f"/v1/{path}", content=body)
    assert (response.status_code, response.json()["error"][-1]) == (status, ".")


def test_http_and_python_give_the_same_result(server, client, plumbline):
    expected = plumbline.check(SLANTED_ARTICLE, explain=True)
    assert client.post("/v1/check", json={"text": SLANTED_ARTICLE, "explain": True}).json() == expected.model_dump()
    with Plumbline(home=server.home) as remote:
        assert remote.server_port == server.port
        assert remote.check(SLANTED_ARTICLE, explain=True) == expected
        assert remote.check(BIASED.replace(" his", "\u2028his"), explain=True).label == "biased"
        assert [getattr(r, "label", None) for r in remote.check_rows([{"text": NEUTRAL}, {}])] == ["neutral", None]


def test_a_server_with_another_llm_does_not_answer_in_its_place(server):
    with Plumbline(home=server.home, llm="other.gguf") as remote, pytest.raises(PlumblineError, match='another "llm"'):
        remote.check(BIASED, explain=True)


def test_a_verdict_does_not_wait_for_the_llm_and_leaving_cancels(start_server):
    with endpoint(held=True) as llm, start_server("--llm", llm.url).client() as client:
        with client.stream("POST", "/v1/explain", json={"text": BIASED}) as response:
            lines = response.iter_lines()
            assert json.loads(next(lines))["check"]["label"] == "biased"
            eventually(lambda: llm.open)
            assert client.post("/v1/check", json={"text": NEUTRAL}).json()["label"] == "neutral"
        eventually(lambda: not llm.open)
        llm.go.set()
        explanation = client.post("/v1/check", json={"text": BIASED, "explain": True}).json()["explanation"]
        assert [aspect["aspect"] for aspect in explanation["aspects"]] == ASPECTS


def test_a_taken_port_and_a_taken_home_are_named(server, home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for folder, message in [(home, "Another program is using it"), (server.home, "Another Plumbline is using")]:
            flags = ["--home", folder, "--port", str(taken.getsockname()[1])]
            done = subprocess.run([sys.executable, "-m", "plumbline", "serve", *flags], capture_output=True, text=True)
            assert (done.returncode, message in done.stderr) == (1, True)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_server_leaves_no_orphan(start_server, gguf, how):
    server = start_server("--llm", gguf)
    with server.client() as client:
        client.post("/v1/check", json={"text": NEUTRAL, "explain": True}).raise_for_status()
    (worker,) = server.process.children()
    server.process.send_signal(how)
    server.process.wait(20)
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert "Traceback" not in server.log.read_text()
