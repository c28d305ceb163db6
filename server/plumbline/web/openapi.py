"""The HTTP API's OpenAPI description, made from the same records that the server checks requests against."""

from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from plumbline.bias.corrections import Correction
from plumbline.protocol import OPERATIONS, Challenge, Health, Operation, PairBody, Pairing, Proof, Stream
from plumbline.records import Asked, Failed, Failure

_JSON, _LINES = "application/json", "application/x-ndjson"
_OPEN: list[Operation[Any, Any]] = [
    Operation("Whether the server runs", "/health", Asked, Health, "GET"),
    Operation("Have the server prove that it knows a token", "/v1/hello", Challenge, Proof),
    Operation("Ask to pair; for browser extensions only", "/v1/pair", PairBody, Pairing),
]
_PLAIN: list[Operation[Any, Any]] = [
    Operation("Store a correction", "/corrections", Correction, None),
    Stream("All corrections", "/corrections", Asked, Correction, "GET"),
    Operation("Revoke the caller's own pairing", "/pair", Asked, None, "DELETE"),
]


def description(port: int) -> dict[str, Any]:
    operations = [(op.path, op) for op in _OPEN] + [(f"/v1{op.path}", op) for op in [*OPERATIONS, *_PLAIN]]
    adapters: list[Any] = [("failure", "serialization", TypeAdapter(Failure))]
    for number, (_, operation) in enumerate(operations):
        answer = Failed | operation.answer if isinstance(operation, Stream) else operation.answer
        adapters += [
            (number, "validation", TypeAdapter(operation.asked)),
            (number, "serialization", TypeAdapter(answer)),
        ]
    schemas, shared = TypeAdapter.json_schemas(adapters, ref_template="#/components/schemas/{model}")
    failure = {"description": "A failure", "content": {_JSON: {"schema": schemas["failure", "serialization"]}}}
    paths: dict[str, Any] = {}
    for number, (path, operation) in enumerate(operations):
        entry = {
            "summary": operation.summary,
            "responses": _success(operation, schemas[number, "serialization"]) | {"default": failure},
            "security": [] if operation in _OPEN else [{"token": []}],
        }
        if operation.method == "POST":
            entry["requestBody"] = {"required": True, "content": {_JSON: {"schema": schemas[number, "validation"]}}}
        paths.setdefault(path, {})[operation.method.lower()] = entry
    return {
        "openapi": "3.1.0",
        "info": {"title": "Plumbline", "version": version("plumbline")},
        "servers": [{"url": f"http://127.0.0.1:{port}"}],
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _success(operation: Operation[Any, Any], schema: dict[str, Any]) -> dict[str, Any]:
    if operation.answer is None:
        return {"204": {"description": "Done"}}
    if isinstance(operation, Stream):
        # OpenAPI 3.1 has no word for the schema of each line; 3.2 calls it itemSchema.
        return {"200": {"description": "A JSON record a line", "content": {_LINES: {"x-itemSchema": schema}}}}
    return {"200": {"description": "The result", "content": {_JSON: {"schema": schema}}}}
