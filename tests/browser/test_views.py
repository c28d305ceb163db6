import pytest
from playwright.sync_api import expect

from faults import endpoint, eventually
from plumbline import Plumbline
from plumbline.library.report import as_html
from texts import ANTI_CASINO, CASINOS, FACTS, PRO_CASINO, RANTS, divided_press

from .reading import card, finished, painted, select


def open_view(browser, url, name):
    page = browser.open(url)
    browser.analyze()
    panel = browser.panel(page)
    panel.get_by_role("tab", name=name).click()
    return page, panel


def test_the_card_shows_the_vote(browser, site):
    options = browser.open(f"{browser.origin}/options.html")
    expect(options.get_by_label("Method").locator("option")).to_have_count(5)
    options.get_by_label("Method").select_option("vote")
    page = browser.open(f"{site}/article")
    select(page.locator("article"), RANTS[0])
    browser.menu("selection")
    expect(card(page).locator(".vote li")).to_have_count(5)
    votes = card(page).locator(".vote li.biased").count()
    expect(card(page).locator(".verdict")).to_contain_text(f"Score {votes / 5:.2f}")
    expect(finished(card(page))).to_be_visible()


def test_stance_has_two_columns_and_highlights_that_go_with_the_view(browser, site, violations):
    page, panel = open_view(browser, f"{site}/casino", "Stance")
    eventually(lambda: {PRO_CASINO[0], ANTI_CASINO[0]} <= set(painted(page, ["claim"])), 60)
    panel.get_by_label("Proposition").fill(CASINOS)
    panel.get_by_role("button", name="Sort").click()
    expect(panel.locator(".for li")).to_have_text(PRO_CASINO)
    expect(panel.locator(".against li")).to_have_text(ANTI_CASINO)
    expect(panel.locator(".for h2")).to_have_text("For 2")
    eventually(lambda: painted(page, ["against"]) == ANTI_CASINO)
    assert violations(panel) == []
    panel.close()
    eventually(lambda: not painted(page, ["for", "against", "claim"]))


def test_headlines_are_labelled_and_lead_to_their_sentence(browser, site, violations):
    page, panel = open_view(browser, f"{site}/article", "Headlines")
    expect(panel.locator(".subjects")).to_contain_text("toll")
    for subject, shown in [("volcano", "does not mention"), ("drivers", "Generated")]:
        panel.get_by_label("Or another subject").fill(subject)
        panel.get_by_role("button", name="Write").click()
        expect(panel.get_by_role("tabpanel", name="Headlines")).to_contain_text(shown)
    first = panel.locator(".generated button").first
    first.click()
    eventually(lambda: painted(page, ["active"]) == [first.locator(".text").inner_text()])
    assert violations(panel) == []


def test_an_article_is_saved_and_set_beside_other_outlets(new_browser, start_server, site, violations):
    server = start_server()
    new_browser.pair(server.port)
    _, panel = open_view(new_browser, f"{site}/mayor", "Outlets")
    expect(panel.get_by_text("Your library is empty")).to_be_visible()
    with Plumbline(home=server.home) as plumbline:
        plumbline.library.add_articles(divided_press()[1:])
        panel.get_by_role("button", name="Save this article").click()
        expect(panel.get_by_text("Saved in your library")).to_be_visible()
        assert plumbline.library.search().articles[0].url == f"{site}/mayor"
    other = panel.get_by_role("button", name="Paper 4")
    expect(other).to_contain_text("Biased")
    expect(other).to_contain_text("<b>view</b>")
    other.click()
    expect(panel.locator(".opposition")).to_contain_text("Paper 4 is harder on")
    assert violations(panel) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_report_stands_alone_and_keeps_markup_as_text(browser, stocked_home, tmp_path, violations, scheme):
    hostile = {"url": "javascript:alert(1)", "outlet": '<img src="http://127.0.0.1:1/">'}
    with Plumbline(home=stocked_home()) as plumbline:
        plumbline.library.add_articles([a | hostile if a["outlet"] == "Paper 5" else a for a in divided_press()])
        (tmp_path / "report.html").write_text(as_html(plumbline.library.controversies("Eastmere")), "utf-8")
    page, requests = browser.context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.emulate_media(color_scheme=scheme)
    page.goto((tmp_path / "report.html").as_uri())
    page.locator(".map .contested").first.click()
    expect(page.locator("article:target .chart")).to_contain_text(hostile["outlet"])
    expect(page.locator("article:target .for .source a").first).to_contain_text("<b>view</b>")
    assert (page.locator("img, script, [href^=javascript]").count(), len(requests)) == (0, 1)
    assert violations(page) == []


def test_markup_from_the_llm_stays_text_and_a_disagreement_is_shown(new_browser, start_server, site):
    with endpoint(lambda opening: f"{opening} <i>emotive</i> and accusatory language.") as llm:
        new_browser.pair(start_server("--llm", llm.url).port)
        page = new_browser.open(f"{site}/article")
        select(page.locator("article"), FACTS[7])
        new_browser.menu("selection")
        expect(finished(card(page))).to_contain_text("<i>emotive</i>")
        expect(card(page).locator(".opinion")).to_contain_text("Two readings disagree")
        expect(card(page).locator(".opinion")).to_contain_text("second opinion")
        expect(card(page).locator(".verdict strong")).to_have_text("Neutral")
        assert card(page).locator("i").count() == 0
