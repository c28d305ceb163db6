from pathlib import Path

import pytest
from flask import Flask, render_template, send_file
from playwright.sync_api import expect, sync_playwright

import texts
from plumbline_export.harness.chromium import chromium
from plumbline_export.harness.servers import serving

MODULES = Path(__file__).parents[2] / "extension" / "node_modules"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site():
    """The pages in `pages/`, one for each hazard."""
    app = Flask(__name__, template_folder=Path(__file__).parent / "pages")

    @app.get("/<name>")
    def page(name):
        strict = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
        if name == "favicon.ico":
            return "", 204
        return render_template(f"{name}.html", **vars(texts)), strict if name == "strict" else {}

    @app.get("/lib/<name>")
    def library(name):
        return send_file(MODULES / name / "umd" / f"{name}.production.min.js")

    with serving(app) as address:
        yield address


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def paired_browser(playwright, server):
    with chromium(playwright, viewport={"width": 1280, "height": 800}) as browser:
        browser.pair(server.port)
        yield browser


@pytest.fixture
def browser(paired_browser):
    before = set(paired_browser.context.pages)
    yield paired_browser
    for page in set(paired_browser.context.pages) - before:
        page.close()
    paired_browser.prefer(threshold=0.5, sites=[], method="combined")


@pytest.fixture
def new_browser(playwright):
    with chromium(playwright) as browser:
        yield browser


@pytest.fixture
def violations():
    def run(page, scope="html"):
        page.evaluate((MODULES / "axe-core" / "axe.min.js").read_text() + ";0")
        found = page.evaluate("(scope) => axe.run(scope)", scope)["violations"]
        return [(violation["id"], [node["html"] for node in violation["nodes"]]) for violation in found]

    return run
