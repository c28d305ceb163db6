"""The routes that need a token."""

from contextlib import closing
from itertools import takewhile

from flask import Blueprint, Response, g, request

from plumbline.access import Keyring
from plumbline.bias.analyst import Analyst
from plumbline.bias.corrections import Correction, Corrections
from plumbline.bias.request import Request
from plumbline.bias.results import with_explanation
from plumbline.errors import NotPaired
from plumbline.protocol import Batch, BatchBody, CheckBody
from plumbline.web.bodies import answer, body, stream


def api_routes(analyst: Analyst, keyring: Keyring) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/v1")
    corrections = Corrections(analyst.settings.home)

    @routes.before_request
    def require_token() -> None:
        g.key = keyring.by_token(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if not g.key:
            raise NotPaired("This client is not paired with the server.")

    @routes.get("/status")
    def status() -> Response:
        return answer(analyst.status())

    @routes.post("/check")
    def check() -> Response:
        asked = body(CheckBody)
        if not asked.explain:
            return answer(analyst.check(asked))
        gone = request.environ.get("waitress.client_disconnected", bool)
        with closing(analyst.explain(asked)) as events:
            return answer(with_explanation(takewhile(lambda _: not gone(), events)))

    @routes.post("/check/batch")
    def batch() -> Response:
        asked = body(BatchBody)
        return answer(Batch(results=analyst.check_rows(asked.rows, asked.explain)))

    @routes.post("/explain")
    def explain() -> Response:
        return stream(analyst.explain(body(Request)))

    @routes.post("/rewrite")
    def rewrite() -> Response:
        return stream(analyst.rewrite(body(Request)))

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
