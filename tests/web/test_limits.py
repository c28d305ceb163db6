import http.client

import pytest

from plumbline.protocol import LARGEST_BODY
from texts import FACTS, NEUTRAL


def test_a_transcript_of_50000_words_is_judged(client):
    text = "\n\n".join(FACTS * 560)
    assert len(text.split()) > 50_000
    assert len(client.post("/v1/check", json={"text": text}).json()["sentences"]) == 560 * len(FACTS)


def test_a_megabyte_without_a_full_stop_is_judged(client):
    assert client.post("/v1/check", json={"text": "and so it goes on " * 55_555}).json()["unit"] == "article"


@pytest.mark.parametrize("path", ["check", "explain", "stance", "headlines", "subjects", "library/related"])
def test_a_text_over_the_limit_is_refused_by_every_route(client, path):
    assert client.post(f"/v1/{path}", json={"text": "word " * 200_001}).json()["code"] == "too_large"


def test_a_body_over_the_limit_is_refused_before_it_is_sent(server, client):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
    connection.request("POST", "/v1/check", headers={"Content-Length": LARGEST_BODY + 1})
    assert connection.getresponse().status == 413
    connection.close()
    assert client.post("/v1/check", json={"text": NEUTRAL}).is_success
