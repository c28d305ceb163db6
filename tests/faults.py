"""Stand-ins that inject faults, and waiting for their effects."""

import json
import threading
import time
from contextlib import contextmanager

from flask import Flask, Response, request

from plumbline.protocol import CHECK, CheckBody
from plumbline_export.harness.servers import serving


class Endpoint:
    """An OpenAI-compatible server that says what a test wants, and holds its last word until `go` is set."""

    def __init__(self, reply):
        self.reply, self.requests, self.open, self.go = reply, [], 0, threading.Event()
        self.app = Flask(__name__)
        self.app.get("/v1/models", endpoint="models")(lambda: {"data": [{"id": "scripted"}]})
        self.app.post("/v1/chat/completions")(self.complete)

    def complete(self):
        self.requests.append(request.json)
        opening = request.json["messages"][-1]["content"].partition("exactly these words: ")[2]
        return Response(self.words(self.reply(opening)), mimetype="text/event-stream")

    def words(self, line):
        def chunk(text):
            return f"data: {json.dumps({'choices': [{'delta': {'content': text}}]})}\n\n"

        self.open += 1
        try:
            yield chunk(line[:-1])
            while not self.go.wait(0.1):
                yield chunk("")
            yield chunk(line[-1:]) + "data: [DONE]\n\n"
        finally:
            self.open -= 1


@contextmanager
def endpoint(reply=lambda opening: f"{opening} the plan in a poor light.", held=False):
    scripted = Endpoint(reply)
    if not held:
        scripted.go.set()
    with serving(scripted.app) as address:
        scripted.url = address
        try:
            yield scripted
        finally:
            scripted.go.set()


def eventually(condition, patience=20):
    deadline = time.monotonic() + patience
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.03)
    return outcome


def explained(core, text, **options):
    """The check that `--explain` gives."""
    return core.call(CHECK, CheckBody(text=text, explain=True, **options))
