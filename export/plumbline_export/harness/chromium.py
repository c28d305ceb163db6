"""The built extension in the system's Chromium, which can reach nothing but this machine."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import BrowserContext, Page, Playwright

from plumbline.cli.server import EXTENSION
from plumbline.errors import PlumblineError

FLAGS = [
    f"--load-extension={EXTENSION / 'chromium'}",
    "--disable-background-networking",
    "--no-proxy-server",
    # news.test stands for a site on which the extension has no permission of its own.
    "--host-resolver-rules=MAP news.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
_ACTIVE_TAB = "(await chrome.tabs.query({ active: true, lastFocusedWindow: true }))[0]"
_SETTLED = f"""async () => {{
  const {{ id }} = {_ACTIVE_TAB};
  for (let tries = 0; tries < 2400; tries++) {{
    const state = await chrome.tabs.sendMessage(id, {{ type: "report" }}, {{ frameId: 0 }}).catch(() => null);
    if (state?.phase === "failed" || state?.threshold) return state;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }}
  throw new Error("The page was not analysed.");
}}"""


class Browser:
    def __init__(self, context: BrowserContext) -> None:
        self.context = context
        self.worker = (context.service_workers or [context.wait_for_event("serviceworker")])[0]
        self.origin = self.worker.url.rpartition("/")[0]
        self.welcome = context.pages[1] if len(context.pages) > 1 else context.wait_for_event("page")

    def prefer(self, **preferences: object) -> None:
        self.worker.evaluate("(changes) => chrome.storage.local.set(changes)", preferences)

    def pair(self, port: int) -> None:
        self.prefer(port=port)
        with self.context.expect_page() as opened:
            self.welcome.get_by_role("button", name="Pair").click()
        with opened.value.expect_event("close"):
            opened.value.get_by_role("button", name="Approve").click(no_wait_after=True)

    def open(self, url: str) -> Page:
        page = self.context.new_page()
        page.goto(url)
        return page

    def menu(self, item: str, **details: str) -> None:
        """Raises the event of a context-menu item in the active tab; automation cannot open the menu itself."""
        script = f"async (info) => chrome.contextMenus.onClicked.dispatch(info, {_ACTIVE_TAB})"
        self.worker.evaluate(script, {"menuItemId": item, **details})

    def shortcut(self, command: str) -> None:
        self.worker.evaluate(f"async (name) => chrome.commands.onCommand.dispatch(name, {_ACTIVE_TAB})", command)

    def analyze(self) -> Any:
        self.menu("page")
        return self.state()

    def state(self) -> Any:
        """What the active tab knows, once its analysis has ended."""
        return self.worker.evaluate(_SETTLED)

    def panel(self, beside: Page) -> Page:
        """The side panel's page, in a background tab of the same window, where it follows the active tab too."""
        panel = self.open(f"{self.origin}/panel.html")
        panel.set_viewport_size({"width": 400, "height": 900})
        beside.bring_to_front()
        return panel


@contextmanager
def chromium(playwright: Playwright, **options: Any) -> Iterator[Browser]:
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise PlumblineError("Chromium is not on the PATH.")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        playwright.chromium.launch_persistent_context(
            profile,
            executable_path=program,
            args=[*FLAGS, "--enable-unsafe-extension-debugging"],
            ignore_default_args=["--disable-extensions"],
            chromium_sandbox=not AS_ROOT,
            **options,
        ) as context,
    ):
        yield Browser(context)
