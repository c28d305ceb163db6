"""Pairing: the extension asks, and the user approves on the server's own page."""

import hmac
import secrets

from flask import Blueprint, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from plumbline.access import Keyring
from plumbline.core import Core
from plumbline.errors import Forbidden, NotPaired
from plumbline.protocol import STATUS, Challenge, PairBody, Pairing, Proof
from plumbline.records import Asked
from plumbline.web.bodies import answer, body


def pairing_routes(core: Core, keyring: Keyring) -> Blueprint:
    routes = Blueprint("pairing", __name__)
    # Only a page from this origin can read it, so only such a page can post a form.
    form_token = secrets.token_urlsafe(24)

    def require_own_form() -> None:
        if not hmac.compare_digest(request.form.get("token", "").encode(), form_token.encode()):
            raise Forbidden("This form is out of date. Reload the page.")

    @routes.post("/v1/hello")
    def hello() -> Response:
        challenge = body(Challenge)
        if not (key := keyring.by_id(challenge.id)):
            raise NotPaired("This client is not paired with the server.")
        return answer(Proof(proof=key.proof(challenge.nonce, core.models.settings.port)))

    @routes.post("/v1/pair")
    def ask() -> Response:
        if not (request.origin or "").startswith(("chrome-extension://", "moz-extension://")):
            raise Forbidden("Only a browser extension can ask to pair.")
        key = keyring.ask(body(PairBody).browser, request.origin or "")
        return answer(Pairing(id=key.id, token=key.token))

    @routes.get("/")
    def home() -> str:
        return render_template("home.html", paired=keyring.paired, status=core.call(STATUS, Asked()), token=form_token)

    @routes.get("/pair/<key_id>")
    def show_request(key_id: str) -> str:
        return render_template("pair.html", key=keyring.pending(key_id), paired=keyring.by_id(key_id), token=form_token)

    @routes.post("/pair/<key_id>")
    def approve(key_id: str) -> ResponseReturnValue:
        require_own_form()
        keyring.approve(key_id)
        return redirect(request.path, 303)

    @routes.post("/revoke/<key_id>")
    def revoke(key_id: str) -> ResponseReturnValue:
        require_own_form()
        keyring.revoke(key_id)
        return redirect("/", 303)

    return routes
