"""Reading one text from a file, a web address or standard input."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from plumbline.errors import PlumblineError, TooLarge

if TYPE_CHECKING:
    import httpx

_LONGEST_FETCH = 120  # seconds
LARGEST_FILE = 20_000_000  # bytes; a saved news page is rarely over 3 MB
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")


@dataclass(frozen=True)
class Document:
    text: str
    title: str | None = None
    # As a page states them.
    url: str | None = None
    date: str | None = None


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None:
        raise PlumblineError("The file is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(best)


def within_limit(data: bytes) -> bytes:
    if len(data) > LARGEST_FILE:
        raise TooLarge(f"The input is over {LARGEST_FILE // 1_000_000} MB.")
    return data


def read_body(response: "httpx.Response") -> bytes:
    """A server that trickles its answer is given up on too."""
    data, deadline = bytearray(), time.monotonic() + _LONGEST_FETCH
    for chunk in response.iter_bytes():
        data += chunk
        if len(data) > LARGEST_FILE:
            break
        if time.monotonic() > deadline:
            raise PlumblineError(f"The site took over {_LONGEST_FETCH} seconds to answer.")
    return within_limit(bytes(data))


def read_bytes(data: bytes, html: bool = False) -> Document:
    within_limit(data)
    if html or data.lstrip(b"\xef\xbb\xbf \t\r\n")[:14].lower().startswith((b"<!doctype html", b"<html")):
        return _extract_article(data)
    return Document(decode(data))


def read_file(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            return read_bytes(file.read(LARGEST_FILE + 1), html=path.suffix.lower() in _HTML_SUFFIXES)
    except OSError as error:
        raise PlumblineError(f"Cannot read {path}: {error.strerror}.") from error


def read_url(url: str) -> Document:
    import httpx

    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=30) as response:
            if response.is_error:
                raise PlumblineError(f"{url} answered {response.status_code} {response.reason_phrase}.")
            data = read_body(response)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise PlumblineError(f"Cannot fetch {url}: {error}") from error
    return read_bytes(data, html="html" in response.headers.get("content-type", ""))


def _extract_article(html: bytes) -> Document:
    import trafilatura

    article = trafilatura.bare_extraction(html, include_comments=False, include_tables=False, with_metadata=True)
    if not isinstance(article, trafilatura.settings.Document) or not article.text:
        raise PlumblineError("No article was found in this page.")
    lines = [line for line in article.text.splitlines() if line != article.title]
    return Document("\n\n".join(lines), article.title, article.url, article.date)
