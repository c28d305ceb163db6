"""Sites that only repeat other outlets' articles, and so have no stance of their own."""

from contextlib import suppress
from pathlib import Path

from plumbline.library.records import site_of
from plumbline.text.files import read_file

_DEFAULT = """\
# Plumbline's aggregator list, format 1. Controversies leave out these sites and outlets: one a line.
# A site covers its subdomains. Delete this file to get the default list back.
yahoo.com
msn.com
freerepublic.com
news.google.com
flipboard.com
newsbreak.com
"""


def read_aggregators(home: Path) -> set[str]:
    path = home / "aggregators.txt"
    with suppress(OSError), path.open("x", encoding="utf-8") as file:
        file.write(_DEFAULT)
    lines = (line.partition("#")[0].strip().lower() for line in read_file(path).text.splitlines())
    return {site_of(line) or line.removeprefix("www.") for line in lines if line}


def is_aggregator(outlet: str, url: str | None, aggregators: set[str]) -> bool:
    names = (name.split(".") for name in (outlet.lower(), site_of(url)))
    return any(".".join(parts[first:]) in aggregators for parts in names for first in range(len(parts)))
