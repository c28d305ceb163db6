from playwright.sync_api import expect

from faults import eventually
from texts import FACTS, RANTS

from .reading import card, finished, painted, point_at, select, wait_until_painted

BACKGROUND = "(element) => getComputedStyle(element, '::highlight(plumbline-strong)').backgroundColor"


def test_highlights_land_across_links_emphasis_emoji_and_repeats(browser, site):
    page = browser.open(f"{site}/markup")
    state = browser.analyze()
    assert "The arrogant council rammed 🔥 through this disastrous cash grab" in state["request"]["text"]
    assert page.locator("#mixed").evaluate("(p) => p.textContent.replace(/\\s+/g, ' ')") in painted(page)
    assert "disastrous" in painted(page, ["word"])
    homes = page.evaluate(
        "[...CSS.highlights.values()].flatMap((h) => [...h]).map((r) => r.startContainer.parentNode.id)"
    )
    assert {"first", "second"} <= set(homes)


def test_a_react_page_goes_on_rendering_and_keeps_true_highlights(browser, site):
    page = browser.open(f"{site}/react")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    browser.analyze()
    for key, last in [(2, RANTS[0]), (2, RANTS[2])]:
        page.evaluate("([key, last]) => show(key, last)", [key, last])
        wait_until_painted(page, last)
    assert RANTS[0] not in painted(page)
    assert errors == []


def test_text_in_a_shadow_root_is_analysed_and_can_be_selected(browser, site):
    page = browser.open(f"{site}/shadow")
    before = page.get_by_text(RANTS[0]).screenshot()
    browser.analyze()
    assert {RANTS[0], RANTS[2]} <= set(painted(page))
    eventually(lambda: page.get_by_text(RANTS[0]).screenshot() != before)
    select(page.locator("article"), "disastrous cash grab")
    browser.shortcut("selection")
    expect(card(page).locator("blockquote")).to_have_text(RANTS[0])


def test_text_in_a_frame_is_analysed_and_can_be_selected(browser, site):
    page = browser.open(f"{site}/frames")
    frame = page.frame(url=f"{site}/article")
    browser.analyze()
    assert RANTS[0] in painted(frame)
    select(frame.locator("article"), RANTS[2])
    browser.shortcut("selection")
    expect(card(page).locator("blockquote")).to_have_text(RANTS[2])


def test_a_selection_in_a_foreign_frame_is_checked_from_the_menu(browser, site):
    page = browser.open(f"{site}/frames")
    page.frame_locator("#foreign").locator("#first").click(click_count=3)
    browser.menu("selection", selectionText=RANTS[5])
    expect(card(page).locator("blockquote")).to_have_text(RANTS[5])


def test_text_added_by_infinite_scroll_is_analysed(browser, site):
    page = browser.open(f"{site}/scroll")
    browser.analyze()
    page.mouse.wheel(0, 500)
    wait_until_painted(page, RANTS[0])


def test_single_page_navigation_is_followed(browser, site):
    page = browser.open(f"{site}/spa")
    browser.analyze()
    page.evaluate("go", [*FACTS[2:], RANTS[5]])
    wait_until_painted(page, RANTS[5])
    assert browser.state()["url"].endswith("/second")
    page.mouse.click(*point_at(page, RANTS[5]))
    expect(card(page).locator("blockquote")).to_have_text(RANTS[5])


def test_a_strict_content_security_policy_blocks_nothing(browser, site):
    page = browser.open(f"{site}/strict")
    before = page.get_by_text(RANTS[0]).screenshot()
    browser.analyze()
    eventually(lambda: page.get_by_text(RANTS[0]).screenshot() != before)
    assert page.get_by_text(RANTS[0]).evaluate(BACKGROUND).startswith("rgba(240, 115, 50")
    browser.shortcut("next")
    expect(finished(card(page))).to_be_visible()
    expect(card(page)).to_have_css("border-radius", "14px")


def test_a_page_without_an_article_gets_a_message(browser, site):
    page = browser.open(f"{site}/empty")
    browser.analyze()
    expect(browser.panel(page).get_by_role("alert")).to_contain_text("No article was found")


def press_toolbar_button(browser, page):
    devtools = browser.context.browser.new_browser_cdp_session()
    tabs = devtools.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
    (tab,) = [tab for tab in tabs if tab["url"] == page.url]
    devtools.send("Extensions.triggerAction", {"id": browser.origin.partition("//")[2], "targetId": tab["targetId"]})


def test_a_site_is_read_only_after_the_toolbar_button_which_opens_the_panel(new_browser, server, site):
    new_browser.pair(server.port)
    page = new_browser.open(f"{site}/article".replace("127.0.0.1", "news.test"))
    panel = new_browser.panel(page)
    panel.get_by_role("button", name="Analyze this page").click()
    expect(panel.get_by_role("alert")).to_contain_text("Press its toolbar button")
    press_toolbar_button(new_browser, page)
    wait_until_painted(page, RANTS[0])
    eventually(lambda: new_browser.worker.evaluate("chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] })"))

    closed = new_browser.open("chrome://version/")
    press_toolbar_button(new_browser, closed)
    expect(panel.get_by_role("alert")).to_contain_text("lets no extension read this page")
