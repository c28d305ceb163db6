from playwright.sync_api import expect

from commands import run, serve, write_csv
from plumbline_export.__main__ import main
from texts import FACTS, RANTS

from .reading import card, select


def test_from_a_csv_to_a_classifier_and_indicators_that_answer_in_the_extension(
    researcher, tmp_path, start_server, gguf, new_browser, site
):
    texts = RANTS[:3] + FACTS[:3]
    write_csv(tmp_path / "mine.csv", [("Text", "Label"), *((text, int(text in RANTS)) for text in texts)])
    server = start_server("--llm", gguf)
    run(main, "indicators", "--data", "mine.csv")
    run(main, "train-descriptor", "--data", "runs/indicators.jsonl")
    new_browser.pair(server.port)
    page = new_browser.open(f"{site}/article")

    def ask(method):
        new_browser.prefer(method=method)
        select(page.locator("article"), RANTS[3])
        new_browser.menu("selection")
        expect(card(page).locator(".opinion")).to_be_visible()
        said = card(page).inner_text()
        page.keyboard.press("Escape")
        return said

    shipped = ask("descriptor")
    serve(run(main, "onnx", "runs/descriptor"), "--home", server.home)
    assert ask("descriptor") != shipped
    vote = ask("vote")
    assert sum(text in vote for text in texts) == 5
