import json

from playwright.sync_api import expect

from texts import ASPECTS, FACTS, RANTS

from .reading import card, finished, select


def test_a_selection_gets_a_label_and_five_aspects(browser, site):
    page = browser.open(f"{site}/article")
    select(page.locator("article"), RANTS[0])
    browser.menu("selection")
    expect(card(page).locator(".verdict strong")).to_have_text("Biased")
    expect(finished(card(page)).locator("dt")).to_have_text([name.title() for name in ASPECTS])
    expect(card(page).locator(".overall")).to_contain_text("The sentence leans")
    expect(card(page).locator("mark").first).to_be_visible()
    assert page.evaluate("scrollY") == 0


def test_half_a_sentence_is_judged_as_the_whole_and_shows_its_neighbours(browser, site):
    page = browser.open(f"{site}/article")
    select(page.locator("article"), "to introduce a toll")
    browser.shortcut("selection")
    expect(card(page).locator("blockquote")).to_have_text(FACTS[0])
    expect(card(page).locator(".verdict strong")).to_have_text("Neutral")
    expect(card(page).get_by_text("neighbouring sentence")).to_be_visible()


def test_a_selection_across_paragraphs_is_judged_sentence_by_sentence(browser, site):
    page = browser.open(f"{site}/article")
    select(page.locator("article"), "utter contempt", "shameless stunt")
    browser.shortcut("selection")
    expect(card(page).locator(".verdict")).to_contain_text("2 of 2 sentences flagged")


def test_no_selection_a_word_and_a_foreign_text_each_get_a_message(browser, site):
    page = browser.open(f"{site}/empty")
    browser.shortcut("selection")
    expect(card(page)).to_contain_text("Select some text first")
    for text, message in [("Sunny", "too short"), ("gouvernement", "not seem to be English")]:
        select(page.locator("body"), text)
        browser.shortcut("selection")
        expect(card(page).get_by_role("alert")).to_contain_text(message)
        expect(card(page).locator(".verdict")).to_have_count(0)


def test_a_correction_is_stored_and_exported_for_training(browser, site):
    page = browser.open(f"{site}/article")
    select(page.locator("article"), RANTS[2])
    browser.shortcut("selection")
    card(page).get_by_role("button", name="This is wrong").click()
    expect(card(page)).to_contain_text("Saved on this machine as neutral")
    options = browser.open(f"{browser.origin}/options.html")
    with options.expect_download() as download:
        options.get_by_role("button", name="Export corrections").click()
    rows = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert {"text": RANTS[2], "label": "neutral", "unit": "sentence"} in rows


def test_escape_closes_the_card_and_gives_the_focus_back(browser, site):
    page = browser.open(f"{site}/article")
    page.get_by_role("link", name="Home").focus()
    browser.analyze()
    browser.shortcut("next")
    expect(card(page)).to_be_focused()
    page.keyboard.press("Escape")
    expect(card(page)).to_be_hidden()
    expect(page.get_by_role("link", name="Home")).to_be_focused()
