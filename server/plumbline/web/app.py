"""The Flask application: what holds for every request."""

from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from plumbline.access import Keyring
from plumbline.core import Core
from plumbline.errors import Forbidden
from plumbline.protocol import LARGEST_BODY, Health
from plumbline.records import Failure
from plumbline.web.api import api_routes
from plumbline.web.bodies import answer, failure_of
from plumbline.web.openapi import description
from plumbline.web.pairing import pairing_routes

_STATUS = {
    **{"bad_input": 400, "not_paired": 401, "forbidden": 403, "too_large": 413, "unjudgeable": 422},
    **{"busy": 429, "llm_unavailable": 503, "storage_failed": 507, "internal": 500},
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; form-action 'self'; frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(core: Core, keyring: Keyring) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    port = core.models.settings.port
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
    app.register_blueprint(api_routes(core, keyring))
    app.register_blueprint(pairing_routes(core, keyring))

    @app.before_request
    def keep_web_pages_out() -> None:
        # A page whose own name was made to point here sends that name.
        if (host := request.headers.get("Host", "").lower()) not in hosts:
            raise Forbidden(f"Use the address http://127.0.0.1:{port}.")
        origin = request.origin
        if origin and origin != f"http://{host}" and not origin.partition("://")[0].endswith("-extension"):
            raise Forbidden("Web pages may not use Plumbline.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/health")
    def health() -> Response:
        return answer(Health())

    @app.get("/openapi.json")
    def openapi() -> dict[str, Any]:
        return description(port)

    @app.errorhandler(Exception)
    def report(error: Exception) -> tuple[Response, int]:
        if isinstance(error, HTTPException):
            code = "too_large" if error.code == 413 else "bad_input"
            return answer(Failure(error=error.description or error.name, code=code)), error.code or 400
        failure = failure_of(error)
        return answer(failure), _STATUS[failure.code]

    return app
