"""The extension on saved real pages: what it extracts, where it highlights, and what it does to the page."""

import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from flask import Flask, Response
from playwright.sync_api import TimeoutError as Timeout
from playwright.sync_api import sync_playwright
from pydantic import BaseModel
from rich.progress import track

from plumbline_export.harness.chromium import Browser, chromium
from plumbline_export.harness.servers import Server, serving

_LONG_TASK = 100  # milliseconds

_WATCH = """() => new Promise((loaded) => requestIdleCallback(() => {
  window.tasks = [];
  const note = (list) => tasks.push(...list.getEntries().map((task) => task.duration));
  new PerformanceObserver(note).observe({ type: "longtask" });
  loaded();
}))"""
_SNAPSHOT = """() => [
  document.documentElement.outerHTML.replace("<plumbline-card></plumbline-card>", ""),
  [...document.querySelectorAll("body, p, h1, h2, li")].map((e) => [e.offsetLeft, e.offsetTop, e.offsetHeight]).join(),
]"""
# The rendered text of each highlight, in document order, as the browser itself reads it.
_PAINTED = """() => {
  const layers = ["mild", "clear", "strong", "quotation"];
  const ranges = layers.flatMap((name) => [...(CSS.highlights.get(`plumbline-${name}`) ?? [])]);
  const root = (range) => range.startContainer.getRootNode();
  ranges.sort((a, b) => (root(a) === root(b) ? a.compareBoundaryPoints(Range.START_TO_START, b) : 0));
  return ranges.map((range) => {
    getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    return getSelection().toString() || range.toString();
  });
}"""


class SavedPage(BaseModel, frozen=True):
    url: str
    html: str
    text: str
    split: str = "test"


@dataclass(frozen=True)
class Visit:
    url: str
    f1: float
    sentences: int
    in_place: int
    unchanged: bool
    longest_task: float


def visit_all(pages: Sequence[SavedPage]) -> list[Visit]:
    site = Flask(__name__)
    site.get("/<int:number>")(lambda number: Response(pages[number].html, mimetype="text/html"))
    with tempfile.TemporaryDirectory() as home, serving(site) as address, sync_playwright() as playwright:
        server = Server(Path(home))
        try:
            with chromium(playwright) as browser:
                browser.pair(server.port)
                # Every sentence is highlighted, so that every sentence's place is tested.
                browser.prefer(threshold=1e-9)
                return [_visit(browser, f"{address}/{n}", page) for n, page in enumerate(track(pages, "Visiting"))]
        finally:
            server.stop()


def as_table(visits: Sequence[Visit]) -> str:
    sentences, in_place = sum(v.sentences for v in visits), sum(v.in_place for v in visits)
    rows = {
        "Extraction F1, 4-word shingles, mean over pages": f"{fmean(v.f1 for v in visits):.3f}",
        "Sentences highlighted at exactly their place": f"{in_place:,} of {sentences:,}",
        "Pages with DOM and layout unchanged": f"{sum(v.unchanged for v in visits)} of {len(visits)}",
        "Pages with no task over 100 ms": f"{sum(v.longest_task <= _LONG_TASK for v in visits)} of {len(visits)}",
    }
    return "\n".join(["| Measure | Value |", "|---|---|", *(f"| {name} | {value} |" for name, value in rows.items())])


def shingle_f1(extracted: str, true: str) -> float:
    def shingles(text: str) -> Counter[tuple[str, ...]]:
        words = re.findall(r"\w+", text)
        return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))

    ours, theirs = shingles(extracted), shingles(true)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def in_place(sentences: Sequence[str], painted: Sequence[str]) -> int:
    """How many of the sentences, in order, begin and end exactly where a painted range does."""
    pieces, count, done = [_letters(piece) for piece in painted], 0, 0
    for sentence in map(_letters, sentences):
        for first in range(done, min(done + 12, len(pieces))):
            last = next((n for n in range(first + 1, first + 30) if "".join(pieces[first:n]) == sentence), None)
            if last:
                count, done = count + 1, last
                break
    return count


def _letters(text: str) -> str:
    return re.sub(r"[\s\xad\u200b]", "", text).casefold()


def _visit(browser: Browser, address: str, saved: SavedPage) -> Visit:
    with browser.context.new_page() as page:
        # Cut off from its site, a saved page may never finish loading.
        with suppress(Timeout):
            page.goto(address, timeout=5000)
        page.evaluate(_WATCH)
        before = page.evaluate(_SNAPSHOT)
        state = browser.analyze()
        browser.shortcut("next")
        if state["phase"] == "judged":
            page.locator("plumbline-card .verdict").wait_for()
        longest = max(page.evaluate("() => new Promise((end) => requestIdleCallback(() => end(tasks)))"), default=0)
        unchanged = page.evaluate(_SNAPSHOT) == before
        sentences = [s["text"] for s in state.get("check", {}).get("sentences", [])]
        placed = in_place(sentences, page.evaluate(_PAINTED))
        # A page that is not in English gets no verdict, but its article was extracted all the same.
        text = state.get("request", {}).get("text", "")
        return Visit(saved.url, shingle_f1(text, saved.text), len(sentences), placed, unchanged, longest)
