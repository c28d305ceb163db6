import io
import time
import zipfile
from contextlib import closing, suppress

import httpx
import pytest
from flask import Flask, Response, redirect, request
from hypothesis import given
from hypothesis import strategies as st

from plumbline import PlumblineError
from plumbline.library.fetching import Fetcher, is_public
from plumbline.library.links import feed_links, gkg_links
from plumbline.library.sources import Sources
from plumbline.text import files
from plumbline_export.harness.servers import serving
from texts import FACTS

PUBLIC = "93.184.216.34"


def page(name):
    return f"<html><title>{name}</title><article>{''.join(f'<p>{name}: {f}</p>' for f in FACTS)}</article></html>"


def rss(*links):
    items = "".join(
        f"<item><link>{link}</link><pubDate>Fri, 03 May 2024 10:00:00 GMT</pubDate></item>" for link in links
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>{items}</channel></rss>'


def gkg(*rows):
    lines = [
        ["20220301000000-1", "20220301000000", "1", site, url, *[""] * 6, people, *[""] * 14, extras]
        for site, url, people, extras in rows
    ]
    return "".join("\t".join(line) + "\n" for line in lines).encode()


@pytest.fixture
def site():
    app = Flask(__name__)
    app.asked, app.pages = [], {"robots.txt": "User-agent: *\nDisallow: /*private\n"}

    @app.get("/<path:name>")
    def serve(name):
        app.asked.append((name, time.monotonic(), request.user_agent.string))
        return app.pages.get(name) or page(name)

    with serving(app) as app.url:
        yield app


def test_a_feed_is_fetched_politely_and_only_once(library, site):
    site.pages["feed"] = Response(rss("/one", "/a/private"), mimetype="application/rss+xml")
    added = library.add(f"{site.url}/feed")
    assert (added.added, [("robots.txt" in problem) for problem in added.problems]) == (1, [True])
    names, times, agents = zip(*site.asked, strict=True)
    assert names == ("robots.txt", "feed", "one")
    assert min(times[1] - times[0], times[2] - times[1]) > 0.5
    assert agents[0].startswith("Plumbline/")
    (entry,) = library.search().articles
    assert (entry.url, entry.title, str(entry.date)) == (f"{site.url}/one", "one", "2024-05-03")
    assert library.add(f"{site.url}/feed").known == 1
    assert [name for name, *_ in site.asked].count("one") == 1


def test_a_link_may_not_leave_the_named_origin_for_another_port_of_this_machine(site):
    other = Flask(__name__)
    other.before_request(lambda: site.asked.append(("other", 0, "")))
    with serving(other) as address, closing(Fetcher(pause=0)) as fetcher:
        site.pages["away"] = redirect(address)
        for url in (address, f"{site.url}/away"):
            with pytest.raises(PlumblineError, match="private address"):
                fetcher.fetch(url, named=site.url)
    assert "other" not in [name for name, *_ in site.asked]


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ({"robots.txt": ("", 503)}, "robots.txt"),
        ({"page": ("", 404)}, "status 404"),
        ({"page": redirect("/page")}, "redirects more than"),
        ({"page": redirect("file:///etc/hostname")}, "not an http"),
        ({"page": "x" * 3000}, "is over"),
    ],
)
def test_a_page_that_cannot_be_had_is_named(site, monkeypatch, pages, message):
    monkeypatch.setattr(files, "LARGEST_FILE", 2000)
    site.pages |= pages
    with closing(Fetcher(pause=0)) as fetcher, pytest.raises(PlumblineError, match=message):
        fetcher.fetch(f"{site.url}/page", named=site.url)


def test_a_site_that_trickles_is_given_up_on(site, monkeypatch):
    monkeypatch.setattr(files, "_LONGEST_FETCH", 0.1)
    site.pages["page"] = Response(time.sleep(0.05) or "x" for _ in range(20))
    with closing(Fetcher(pause=0)) as fetcher, pytest.raises(PlumblineError, match="took over"):
        fetcher.fetch(f"{site.url}/page", named=site.url)


@pytest.fixture
def make_believe(monkeypatch):
    """A web without sockets, in which a name has the addresses that the test gives it."""
    monkeypatch.setattr("plumbline.library.fetching.getproxies", dict)
    names, sent = {"news.test": [PUBLIC], "inside.test": ["10.0.0.5"], "both.test": [PUBLIC, "127.0.0.1"]}, []

    def answer(asked):
        sent.append((asked.url.host, asked.headers["Host"]))
        if asked.url.path == "/bounce":
            return httpx.Response(302, headers={"Location": "http://inside.test/"})
        return httpx.Response(404) if "robots" in asked.url.path else httpx.Response(200, html=page(asked.url.path))

    with closing(Fetcher(names.__getitem__, pause=0, transport=httpx.MockTransport(answer))) as fetcher:
        yield fetcher, sent


def test_links_reach_only_public_addresses_and_the_very_one_that_was_checked(make_believe, tmp_path):
    fetcher, sent = make_believe
    links = ["http://news.test/story", "http://inside.test/", "http://both.test/", "http://news.test/bounce"]
    (tmp_path / "feed.xml").write_text(rss(*links))
    found = list(Sources(fetcher, lambda _: set(), None).read(str(tmp_path / "feed.xml")))
    assert [item.url for item in found if hasattr(item, "url")] == links[:1]
    assert sum("private address" in getattr(item, "message", "") for item in found) == 3
    assert set(sent) == {(PUBLIC, "news.test")}


def test_a_gkg_file_gives_the_pages_with_the_keyword(make_believe, tmp_path):
    rows = gkg(
        ("news.test", "http://news.test/a", "volodymyr zelensky", "<PAGE_TITLE>Q&amp;A</PAGE_TITLE>"),
        ("news.test", "http://news.test/b", "someone else", ""),
    )
    with zipfile.ZipFile(path := tmp_path / "20220301000000.gkg.csv.zip", "w") as archive:
        archive.writestr("20220301000000.gkg.csv", rows)
    (article,) = Sources(make_believe[0], lambda _: set(), "Zelensky").read(str(path))
    assert (article.title, article.outlet, str(article.date), article.topic) == (
        "Q&A",
        "news.test",
        "2022-03-01",
        "Zelensky",
    )
    (problem,) = Sources(make_believe[0], lambda _: set(), None).read(str(path))
    assert "--keyword" in problem.message


def test_an_atom_feed_gives_its_links():
    atom = b'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>A</title><link href="/a"/></entry></feed>'
    assert [link[:2] for link in feed_links(atom, "http://news.test/feed")] == [("http://news.test/a", "A")]


@pytest.mark.parametrize(
    "address",
    ["0.0.0.0", "192.168.1.1", "100.64.0.1", "169.254.0.9", "::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"],
)
def test_what_counts_as_private(address):
    assert (is_public(address), is_public(PUBLIC)) == (False, True)


@given(st.integers(0, 200), st.binary(max_size=12), st.booleans())
def test_a_damaged_feed_or_gkg_file_gives_links_or_a_message(place, noise, is_feed):
    data = rss("http://news.test/a").encode() if is_feed else gkg(("news.test", "http://news.test/a", "x", ""))
    data = data[:place] + noise + data[place + len(noise) :]
    with suppress(PlumblineError):
        links = list(feed_links(data) if is_feed else gkg_links(io.BytesIO(data), "x"))
        assert all(isinstance(link.url, str) for link in links)
