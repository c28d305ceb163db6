"""Fetching pages politely, and keeping links away from the user's own network."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.request import getproxies

import httpx
from protego import Protego

from plumbline.errors import PlumblineError
from plumbline.text.files import read_body

AGENT = "Plumbline"
_MOST_REDIRECTS = 5
_LONGEST_PAUSE = 60  # seconds; a site that asks for more is left alone
_NAT64 = ip_network("64:ff9b::/96")

Resolver = Callable[[str], list[str]]


class Fetched(NamedTuple):
    # Where the redirects ended.
    url: str
    data: bytes
    html: bool


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(spelling: str) -> bool:
    address = ip_address(spelling)
    if isinstance(address, IPv6Address):
        inside = ip_address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or inside or address
    return address.is_global and not address.is_multicast and not getattr(address, "is_site_local", False)


class Fetcher:
    """One request a second to a host, or fewer if its robots.txt says so. Threads may share it."""

    def __init__(self, resolver: Resolver = resolve, pause: float = 1, transport: httpx.BaseTransport | None = None):
        self._resolver, self._pause = resolver, pause
        self._client = httpx.Client(
            headers={"User-Agent": f"{AGENT}/{version('plumbline')}"},
            timeout=httpx.Timeout(20, connect=10),
            # Connections are pooled by address, which two hosts with different certificates may share.
            limits=httpx.Limits(max_keepalive_connections=0),
            transport=transport,
        )
        self._turns: dict[str, threading.RLock] = {}
        self._asked: dict[str, float] = {}
        self._robots: dict[str, Protego] = {}

    def close(self) -> None:
        self._client.close()

    def fetch(self, url: str, named: str | None) -> Fetched:
        """Only the origin of the address that the user `named` may be a private one."""
        try:
            status, fetched = self._follow(httpx.URL(url), named and _origin(httpx.URL(named)), for_robots=False)
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
            raise PlumblineError(f"It could not be fetched ({error or type(error).__name__}).") from error
        if status >= 300:
            raise PlumblineError(f"The site answered with status {status}.")
        return fetched

    def _follow(self, url: httpx.URL, trusted: str | None, for_robots: bool) -> tuple[int, Fetched]:
        for _ in range(_MOST_REDIRECTS + 1):
            request = self._request(url, trusted)
            pause = self._pause if for_robots else self._permitted_pause(url, trusted)
            self._wait(url.host, pause)
            with closing(self._client.send(request, stream=True)) as response:
                if not response.has_redirect_location:
                    html = "html" in response.headers.get("content-type", "")
                    return response.status_code, Fetched(str(url), read_body(response), html)
                url = url.join(response.headers["location"])
        raise PlumblineError(f"It redirects more than {_MOST_REDIRECTS} times.")

    def _request(self, url: httpx.URL, trusted: str | None) -> httpx.Request:
        if url.scheme not in ("http", "https") or not url.host:
            raise PlumblineError("It is not an http or https address.")
        self._client.cookies.clear()
        if _origin(url) == trusted:
            return self._client.build_request("GET", url)
        host = url.raw_host.decode()
        if not (addresses := self._resolver(host)) or not all(map(is_public, addresses)):
            raise PlumblineError(f"It leads to a private address ({url.host}).")
        # The very address that was checked is used, lest a second look-up give another. A proxy needs the name.
        proxied = getproxies().keys() & {url.scheme, "all"}
        return self._client.build_request(
            "GET",
            url if proxied else url.copy_with(host=min(addresses, key=lambda address: ":" in address)),
            headers={"Host": url.netloc.decode()},
            extensions={"sni_hostname": host},
        )

    def _permitted_pause(self, url: httpx.URL, trusted: str | None) -> float:
        origin = _origin(url)
        with self._turns.setdefault(origin, threading.RLock()):
            if origin not in self._robots:
                status, fetched = self._follow(url.join("/robots.txt"), trusted, for_robots=True)
                # RFC 9309: a missing file allows all, and a server's error allows nothing.
                closed = "User-agent: *\nDisallow: /" * (status >= 500 or status == 429)
                self._robots[origin] = Protego.parse(fetched.data.decode(errors="replace") if status < 300 else closed)
        rules = self._robots[origin]
        pause = max(self._pause, rules.crawl_delay(AGENT) or 0)
        if not rules.can_fetch(str(url), AGENT) or pause > _LONGEST_PAUSE:
            raise PlumblineError("The site's robots.txt does not allow it. Save it from your browser instead.")
        return pause

    def _wait(self, host: str, pause: float) -> None:
        with self._turns.setdefault(host, threading.RLock()):
            if host in self._asked:
                time.sleep(max(0, self._asked[host] + pause - time.monotonic()))
            self._asked[host] = time.monotonic()


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"
