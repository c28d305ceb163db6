"""The routes that need a token."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, g, request

from plumbline.access import Keyring
from plumbline.bias.corrections import Correction, Corrections
from plumbline.core import Core
from plumbline.errors import NotPaired
from plumbline.protocol import OPERATIONS, Call, Stream
from plumbline.web.bodies import answer, body, stream


def api_routes(core: Core, keyring: Keyring) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/v1")
    corrections = Corrections(core.models.settings.home)

    @routes.before_request
    def require_token() -> None:
        g.key = keyring.by_token(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if not g.key:
            raise NotPaired("This client is not paired with the server.")

    def perform(operation: Call[Any, Any] | Stream[Any, Any]) -> Response:
        asked = body(operation.asked) if operation.method == "POST" else operation.asked()
        if isinstance(operation, Stream):
            return stream(core.stream(operation, asked))
        gone = request.environ.get("waitress.client_disconnected", bool)
        return answer(core.call(operation, asked, wanted=lambda: not gone()))

    for operation in OPERATIONS:
        routes.add_url_rule(operation.path, operation.path, partial(perform, operation), methods=[operation.method])

    @routes.post("/corrections")
    def correct() -> tuple[str, int]:
        corrections.add(body(Correction))
        return "", 204

    @routes.get("/corrections")
    def export_corrections() -> Response:
        return Response(corrections.as_json_lines(), mimetype="application/x-ndjson")

    @routes.delete("/pair")
    def unpair() -> tuple[str, int]:
        keyring.revoke(g.key.id)
        return "", 204

    return routes
