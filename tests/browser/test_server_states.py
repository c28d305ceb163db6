import threading

from flask import Flask, request
from playwright.sync_api import expect

from faults import endpoint, eventually
from plumbline.access import Keyring
from plumbline.models import provision as provisioning
from plumbline.web.app import create_app
from plumbline_export.harness.servers import free_port, serving
from texts import RANTS

from .reading import card, finished, select, wait_until_painted


def check_a_sentence(browser, site):
    page = browser.open(f"{site}/article")
    select(page.locator("article"), RANTS[0])
    browser.shortcut("selection")
    return card(page)


def test_the_first_run_page_leads_to_a_first_verdict(new_browser, server):
    welcome = new_browser.welcome
    new_browser.prefer(port=free_port())
    expect(welcome.get_by_role("alert")).to_contain_text("not running on port")
    new_browser.pair(server.port)
    welcome.bring_to_front()
    welcome.get_by_role("button", name="Analyze the sample").click()
    wait_until_painted(welcome, RANTS[0])


def test_the_card_offers_to_pair_and_a_revoked_pairing_stops_working(new_browser, start_server, site):
    server = start_server()
    new_browser.prefer(port=server.port)
    shown = check_a_sentence(new_browser, site)
    with new_browser.context.expect_page() as opened:
        shown.get_by_role("button", name="Pair").click()
    opened.value.get_by_role("button", name="Approve").click(no_wait_after=True)
    expect(shown.locator(".verdict strong")).to_have_text("Biased")
    expect(shown.get_by_role("alert")).to_contain_text("Run `plumbline setup`")
    new_browser.open(server.url).get_by_role("button", name="Revoke").click()
    expect(check_a_sentence(new_browser, site).get_by_role("button", name="Pair")).to_be_visible()


def test_another_program_on_the_port_gets_neither_text_nor_token(new_browser, server, site):
    new_browser.pair(server.port)
    heard, stranger = [], Flask(__name__)

    @stranger.route("/<path:_>", methods=["GET", "POST"])
    def listen(_):
        heard.append(f"{request.headers}{request.data}")
        return {"proof": "0" * 64, "name": "plumbline"}

    with serving(stranger) as address:
        new_browser.prefer(port=int(address.rpartition(":")[2]))
        expect(check_a_sentence(new_browser, site)).to_contain_text("Another program is using port")
    assert heard
    assert not [message for message in heard if "council" in message or "Bearer" in message]


def test_closing_the_card_cancels_and_a_restart_in_mid_stream_can_be_retried(new_browser, start_server, site):
    with endpoint(held=True) as llm:
        server = start_server("--llm", llm.url)
        new_browser.pair(server.port)
        shown = check_a_sentence(new_browser, site)
        expect(shown.locator(".verdict strong")).to_have_text("Biased")
        eventually(lambda: llm.open)
        shown.get_by_role("button", name="Close").click()
        eventually(lambda: not llm.open)

        shown = check_a_sentence(new_browser, site)
        eventually(lambda: llm.open)
        server.process.kill()
        expect(shown.get_by_role("alert")).to_contain_text("stopped before it had finished")
        server.stop()
        server.start()
        llm.go.set()
        shown.get_by_role("button", name="Try again").click()
        expect(finished(shown)).to_contain_text("in a poor light")


def test_a_rewrite_is_shown_as_a_diff(new_browser, start_server, site):
    with endpoint(lambda _: "Neutral: The council passed this cash measure, which affects working families.") as llm:
        new_browser.pair(start_server("--llm", llm.url).port)
        shown = check_a_sentence(new_browser, site)
        shown.get_by_role("button", name="Say it neutrally").click()
        expect(shown.locator("del").first).to_contain_text("arrogant")
        expect(shown.locator("ins").first).to_have_text("passed")


def test_a_download_shows_its_size_licence_and_progress(new_browser, make_core, site, home, monkeypatch):
    core, stalled = make_core(home=home, llm=None, port=free_port()), threading.Event()
    monkeypatch.setattr(provisioning, "fetched", lambda *_: None)
    monkeypatch.setattr(provisioning.Provision, "gpu", None)

    def download(source, models):
        source.folder(models).mkdir(parents=True, exist_ok=True)
        (source.folder(models) / "part").write_bytes(bytes(3_000_000))
        stalled.wait()
        raise OSError("The connection broke.")

    monkeypatch.setattr(provisioning, "download", download)
    work = core.models.provision.start()
    with serving(create_app(core, Keyring(home, core.models.settings.port)), core.models.settings.port):
        new_browser.pair(core.models.settings.port)
        shown = check_a_sentence(new_browser, site)
        expect(shown.locator(".verdict strong")).to_have_text("Biased")
        expect(shown).to_contain_text("Apache-2.0")
        expect(shown).to_contain_text("3 of 1,060 MB")
        stalled.set()
        work.join()
        expect(shown.get_by_role("alert")).to_contain_text("The connection broke")


def test_a_remote_endpoint_is_announced(new_browser, start_server, site):
    # A page without an article is never explained, so this address is shown but not contacted.
    new_browser.pair(start_server("--llm", "https://llm.invalid/v1").port)
    panel = new_browser.panel(new_browser.open(f"{site}/empty"))
    expect(panel.get_by_text("leaves this machine, for llm.invalid")).to_be_visible()


def test_a_web_page_can_neither_call_the_api_nor_pair_nor_frame_the_approval(browser, server, site):
    page = browser.open(f"{site}/empty")
    attempt = "([url, method]) => fetch(url, { method }).then((r) => r.status, () => 'blocked')"
    for path, method in [("/v1/pair", "POST"), ("/v1/check", "POST"), ("/v1/library/list", "POST"), ("/", "GET")]:
        assert page.evaluate(attempt, [server.url + path, method]) == "blocked"
    framing = """(src) => new Promise((onload) =>
      document.body.append(Object.assign(document.createElement("iframe"), { src, onload })))"""
    page.evaluate(framing, server.url)
    assert "Paired browsers" not in page.frames[1].content()
    rebound = browser.open(server.url.replace("127.0.0.1", "news.test"))
    assert "Use the address" in rebound.content()
    # A page that was loaded before its name was made to point here has the server's origin, and its own policy.
    rebound.route("**/own-page", lambda route: route.fulfill(content_type="text/html", body="<p>A page"))
    rebound.goto(rebound.url + "own-page")
    for path in ("/v1/pair", "/v1/check", "/v1/library/list"):
        assert rebound.evaluate(attempt, [path, "POST"]) in (403, "blocked")


def test_the_options_take_only_an_address_on_this_machine(new_browser):
    options = new_browser.open(f"{new_browser.origin}/options.html")
    for address, reply in [
        ("http://news.test:8737", "must be on this machine"),
        (f"localhost:{free_port()}", "Saved."),
    ]:
        options.get_by_label("Server address").fill(address)
        options.get_by_role("button", name="Save").click()
        expect(options.get_by_text(reply)).to_be_visible()
