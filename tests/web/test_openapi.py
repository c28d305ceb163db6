import subprocess
import sys
from pathlib import Path

import httpx

from plumbline.access import Keyring, read_keys
from plumbline.web.app import create_app
from plumbline.web.openapi import description


def test_every_route_is_described(make_core):
    core = make_core()
    rules = create_app(core, Keyring(core.models.settings.home, 1)).url_map.iter_rules()
    served = {(rule.rule, method.lower()) for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}}
    described = {(path, method) for path, methods in description(1)["paths"].items() for method in methods}
    assert described == {route for route in served if route[0].startswith(("/v1", "/health"))}


def test_every_route_that_is_said_to_need_a_token_does(server):
    for path, methods in description(1)["paths"].items():
        for method in (method for method in methods if methods[method]["security"]):
            assert httpx.request(method, server.url + path, json={}, trust_env=False).status_code == 401


def test_generated_requests_meet_no_fault_and_get_the_described_answers(start_server, gguf, tmp_path):
    server = start_server("--llm", gguf)
    options = {
        "--header": f"Authorization: Bearer {read_keys(server.home).cli.token}",
        "--checks": "not_a_server_error,content_type_conformance,response_schema_conformance",
        "--phases": "fuzzing",
        "--max-examples": "15",
        "--seed": "0",
        "--request-timeout": "120",
        "--exclude-method": "DELETE",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    done = subprocess.run([*command, *(f"{k}={v}" for k, v in options.items())], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
    assert "fault" not in server.log.read_text()
