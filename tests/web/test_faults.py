import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import count

import httpx
import psutil
import pytest
from flask import Flask, Response, request

from faults import endpoint, eventually, explained
from plumbline import Plumbline, PlumblineError
from plumbline.access import Keyring
from plumbline.models.catalogue import EMBEDDER
from plumbline.models.choice import SHIPPED, choose
from plumbline.web.app import create_app
from plumbline_export.harness.servers import serving
from plumbline_export.load import put_under_load
from texts import BIASED, FACTS, NEUTRAL, PLAIN_ARTICLE, SLANTED_ARTICLE


def add(client, text):
    return client.post("/v1/library/add", json={"articles": [{"text": text}]})


def test_an_llm_that_is_killed_in_mid_stream_ends_it_with_a_message(start_server, gguf):
    server = start_server("--llm", gguf)
    with server.client() as client:
        with client.stream("POST", "/v1/explain", json={"text": SLANTED_ARTICLE}) as response:
            events = map(json.loads, response.iter_lines())
            next(event for event in events if event["type"] == "waiting" and event["llm"]["state"] == "ready")
            server.process.children()[0].kill()
            *_, last = events
        assert (last["code"], "stopped unexpectedly" in last["error"]) == ("llm_unavailable", True)
        assert client.post("/v1/check", json={"text": NEUTRAL, "explain": True}).json()["explanation"]


@pytest.mark.parametrize("fault", ["truncated", "another kind"])
def test_an_onnx_file_that_goes_bad_is_named_and_the_server_goes_on(start_server, tmp_path, fault):
    server, model = start_server(), shutil.copytree(SHIPPED / "text", tmp_path / "model") / "model.onnx"
    other = (SHIPPED / "descriptor" / "model.onnx").read_bytes()
    model.write_bytes(other[:100_000] if fault == "truncated" else other)
    choose(server.home, "text", model.parent)
    with Plumbline(home=server.home) as plumbline:
        with pytest.raises(PlumblineError, match=r"model\.onnx is damaged or is another kind"):
            plumbline.check(BIASED)
        choose(server.home, "text", SHIPPED / "text")
        assert plumbline.check(BIASED).label == "biased"


def test_a_gguf_file_of_another_kind_is_named(make_core, tmp_path):
    shutil.copy(SHIPPED / "stance" / "model.onnx", tmp_path / "model.gguf")
    with pytest.raises(PlumblineError, match="is not a GGUF model"):
        explained(make_core(llm=str(tmp_path / "model.gguf")), BIASED)


def test_an_interrupted_download_leaves_no_file_and_can_be_repeated(tmp_path):
    hub, content = Flask(__name__), b"weights" * 1000
    hub.broken = True

    @hub.get("/<path:name>")
    def serve(name):
        headers = {"ETag": '"1"', "X-Repo-Commit": "0" * 40, "Content-Length": len(content)}
        whole = request.method == "HEAD" or not hub.broken
        return Response(iter([content if whole else content[:100]]), headers=headers)

    script = (
        "import sys, pathlib; from plumbline.models import catalogue, downloads;"
        "downloads.fetched(catalogue.EMBEDDER, pathlib.Path(sys.argv[1]))"
    )
    with serving(hub) as address:
        environment = os.environ | {"HF_ENDPOINT": address, "NO_PROXY": "127.0.0.1"}
        command, folder = [sys.executable, "-c", script, tmp_path], EMBEDDER.folder(tmp_path)
        assert "Cannot fetch" in subprocess.run(command, env=environment, capture_output=True, text=True).stderr
        assert not any((folder / name).exists() for name in EMBEDDER.files)
        hub.broken = False
        subprocess.run(command, env=environment, check=True)
    assert {(folder / name).read_bytes() for name in EMBEDDER.files} == {content}


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="It takes a limit on the size of files.")
def test_a_full_disk_is_named_and_costs_no_article(start_server):
    server = start_server()
    with server.client() as client:
        add(client, FACTS[0])
        unlimited = server.process.rlimit(psutil.RLIMIT_FSIZE)
        server.process.rlimit(psutil.RLIMIT_FSIZE, (100_000, unlimited[1]))
        refused = add(client, PLAIN_ARTICLE * 1000)
        assert (refused.status_code, "library.sqlite" in refused.json()["error"]) == (507, True)
        assert client.post("/v1/check", json={"text": NEUTRAL}).is_success
        server.process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        add(client, FACTS[1])
        assert client.post("/v1/library/list", json={}).json()["total"] == 2


def test_a_server_that_is_killed_while_writing_keeps_all_that_it_confirmed(start_server):
    server, confirmed = start_server(), []

    def write():
        with server.client() as client, suppress(httpx.HTTPError):
            for number in count():
                confirmed.append(add(client, f"{PLAIN_ARTICLE * 50} Copy {number}.").json()["added"])

    (writer := threading.Thread(target=write)).start()
    eventually(lambda: len(confirmed) > 10)
    server.process.kill()
    writer.join()
    server.start()
    with Plumbline(home=server.home) as plumbline:
        assert plumbline.library.search("copy").total - sum(confirmed) in (0, 1)


def test_a_fault_in_mid_stream_is_reported_and_no_log_gets_the_text(make_core, monkeypatch, caplog):
    def fail(line):
        raise RuntimeError(BIASED)

    monkeypatch.setattr("plumbline.bias.consultation.aspects_alone", fail)
    with endpoint() as llm:
        core = make_core(llm=llm.url, port=80)
        keyring = Keyring(core.models.settings.home, 80)
        headers = {"Authorization": f"Bearer {keyring.by_id('cli').token}"}
        response = create_app(core, keyring).test_client().post("/v1/explain", json={"text": BIASED}, headers=headers)
        assert json.loads(response.text.splitlines()[-1])["code"] == "internal"
    assert ("RuntimeError" in caplog.text, "arrogant" in caplog.text) == (True, False)


def test_sixteen_clients_each_get_their_own_answers(server):
    load = put_under_load(server, clients=16, seconds=6)
    assert (load.faults, len(load.outcomes)) == ({}, 4)
    assert "ward" not in server.log.read_text()
