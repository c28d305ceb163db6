import json

import pytest
from playwright.sync_api import expect

from faults import eventually
from texts import ASPECTS, FACTS, RANTS, VOICES

from .reading import card, finished, painted, point_at, wait_until_painted

BADGE = """async (path) => {
  const [{ id }] = await chrome.tabs.query({ url: `http://127.0.0.1/${path}` });
  return chrome.action.getBadgeText({ tabId: id });
}"""


@pytest.fixture
def page(browser, site):
    page = browser.open(f"{site}/article")
    browser.analyze()
    return page


def test_a_page_gets_highlights_a_verdict_and_five_aspects(browser, page):
    assert {RANTS[0], RANTS[2], RANTS[3]} <= set(painted(page))
    assert FACTS[1] not in painted(page)
    assert "disastrous" in painted(page, ["word"])
    panel = browser.panel(page)
    expect(panel.locator(".verdict strong")).to_have_text("Biased")
    expect(finished(panel).locator("dt")).to_have_text([name.title() for name in ASPECTS])
    expect(panel.get_by_text("Explained from")).to_be_visible()
    expect(panel.locator(".models")).to_contain_text("SmolLM2-135M-Instruct-Q4_K_M on")


def test_the_article_is_found_without_its_furniture(browser, page):
    request = browser.state()["request"]
    assert request["title"] == "Council approves harbour toll"
    assert request["text"].startswith(FACTS[0])
    assert request["text"].endswith(FACTS[7])
    assert not any(word in request["text"] for word in ("hideous", "Ferry", "Oyelaran", "Weather"))


def test_the_dom_gains_one_host_and_nothing_else(browser, site):
    page = browser.open(f"{site}/article")
    before = page.content()
    browser.analyze()
    browser.shortcut("next")
    expect(card(page)).to_be_visible()
    assert page.content() == before.replace("</html>", "<plumbline-card></plumbline-card></html>")


def test_hovering_shows_the_verdict_and_clicking_explains_it(page):
    page.mouse.move(*point_at(page, RANTS[0]))
    expect(card(page).locator("blockquote")).to_have_text(RANTS[0])
    expect(card(page).locator(".explanation")).to_have_count(0)
    page.mouse.click(*point_at(page, RANTS[0]))
    expect(finished(card(page))).to_be_visible()


def test_the_keyboard_steps_through_the_flagged_sentences_and_hides_them(browser, page):
    for command, place in [("next", "1 of"), ("next", "2 of"), ("previous", "1 of")]:
        browser.shortcut(command)
        expect(card(page).locator(".stepper")).to_contain_text(place)
    browser.shortcut("toggle")
    eventually(lambda: not painted(page))
    browser.shortcut("toggle")
    wait_until_painted(page, RANTS[0])


def test_the_slider_needs_no_request_and_quotations_are_styled_apart(browser, page):
    panel = browser.panel(page)
    expect(finished(panel)).to_be_visible()
    checks = []
    browser.context.on("request", lambda request: checks.append(request.url))
    before = len(painted(page))
    panel.get_by_role("slider").fill("10")
    eventually(lambda: browser.state()["threshold"] == 0.9)
    assert len(painted(page)) <= before
    assert not [url for url in checks if url.endswith(("/check", "/explain"))]
    browser.prefer(threshold=1e-9)
    browser.menu("page")
    eventually(lambda: painted(page, ["quotation"]) == [VOICES[0].partition(" said")[0]])


def test_the_list_sorts_and_scrolls_the_page(browser, page):
    page.set_viewport_size({"width": 900, "height": 300})
    panel = browser.panel(page)
    scores = panel.locator(".sentences b")
    expect(scores.first).to_be_visible()
    assert scores.all_inner_texts() == sorted(scores.all_inner_texts(), reverse=True)
    panel.get_by_label("Order").select_option("position")
    expect(panel.locator(".sentences .text").first).to_have_text(RANTS[0])
    panel.locator(".sentences button", has_text=RANTS[3]).click()
    expect(page.locator("article p", has_text=RANTS[3])).to_be_in_viewport()


def test_the_badge_and_the_panel_follow_the_tab(browser, site, page):
    panel = browser.panel(page)
    expect(panel.locator(".verdict")).to_be_visible()
    browser.open(f"{site}/empty").bring_to_front()
    expect(panel.get_by_role("button", name="Analyze this page")).to_be_visible()
    assert browser.worker.evaluate(BADGE, "empty") == ""
    assert int(browser.worker.evaluate(BADGE, "article")) >= 3


def test_reports_keep_markup_as_text(browser, site):
    page = browser.open(f"{site}/markup")
    browser.analyze()
    panel = browser.panel(page)
    expect(finished(panel)).to_be_visible()
    saved = {}
    for kind in ("Markdown", "JSON"):
        with panel.expect_download() as download:
            panel.get_by_role("button", name=f"Save {kind}").click()
        saved[kind] = download.value.path().read_text()
    assert r"\<img src=x" in saved["Markdown"]
    assert [aspect["aspect"] for aspect in json.loads(saved["JSON"])["explanation"]["aspects"]] == ASPECTS
    panel.locator(".sentences button", has_text="<img").click()
    expect(card(page)).to_contain_text("<img src=x")
    assert panel.locator("main img").count() == card(page).locator("img").count() == 0


def test_a_chosen_site_is_analysed_as_it_loads(browser, site):
    browser.prefer(sites=["127.0.0.1"])
    wait_until_painted(browser.open(f"{site}/article"), RANTS[0])


def test_nothing_that_was_read_is_kept(browser, server, page):
    expect(finished(browser.panel(page))).to_be_visible()
    stored = browser.worker.evaluate("() => Promise.all([chrome.storage.local.get(), chrome.storage.session.get()])")
    assert "harbour" not in json.dumps(stored)
    assert not [path for path in server.home.iterdir() if path.is_file() and b"harbour" in path.read_bytes()]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_violation(browser, server, page, violations, scheme):
    others = [browser.open(url) for url in (f"{browser.origin}/options.html", server.url)]
    panel = browser.panel(page)
    browser.shortcut("next")
    expect(finished(card(page))).to_be_visible()
    expect(finished(panel)).to_be_visible()
    for screen in (page, panel, browser.welcome, *others):
        screen.emulate_media(color_scheme=scheme)
        assert violations(screen, "plumbline-card" if screen is page else "html") == []
