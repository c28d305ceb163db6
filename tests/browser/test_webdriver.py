"""Firefox, and Chromium without a debugger on its service worker, which would keep the worker alive."""

import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from faults import endpoint, eventually
from plumbline.cli.server import EXTENSION
from plumbline_export.harness.chromium import AS_ROOT, FLAGS
from plumbline_export.harness.servers import free_port
from texts import ASPECTS, RANTS

from .reading import PAINTED, SELECT, SENTENCES

CARD = "document.querySelector('plumbline-card')?.shadowRoot"
SHORTCUT = "document.querySelector(`keyset[id^=ext-keyset] key[key=${arguments[0]}]`).doCommand()"


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    # Everything but this machine goes to a closed port.
    closed = free_port()
    proxy = {"type": 1, "http": "127.0.0.1", "http_port": closed, "ssl": "127.0.0.1", "ssl_port": closed}
    for name, value in (proxy | {"failover_direct": False, "allow_bypass": False}).items():
        options.set_preference(f"network.proxy.{name}", value)
    service = webdriver.FirefoxService(program("geckodriver"), service_args=["--allow-system-access"])
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1400, 900)
        driver.install_addon(str(EXTENSION / "firefox"), temporary=True)
        yield driver


@pytest.fixture
def chrome():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in [*FLAGS, "--headless", "--disable-dev-shm-usage", *["--no-sandbox"] * AS_ROOT]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        # ChromeDriver does not list a tab that an extension opened on its own page.
        targets = lambda: driver.execute_cdp_cmd("Target.getTargets", {})["targetInfos"]  # noqa: E731
        (welcome,) = eventually(lambda: [target for target in targets() if "welcome.html" in target["url"]])
        driver.execute_cdp_cmd("Target.closeTarget", {"targetId": welcome["targetId"]})
        driver.get(welcome["url"])
        yield driver


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on the PATH. docs/development.md says where to get it.")


def switch_to(driver, address):
    def found():
        return any(driver.switch_to.window(handle) or address in driver.current_url for handle in driver.window_handles)

    eventually(found)


def press(driver, name):
    eventually(lambda: driver.find_elements(By.XPATH, f"//button[text()='{name}']"))[0].click()


def pair(driver, port):
    switch_to(driver, "welcome.html")
    welcome = driver.current_window_handle
    driver.execute_script("chrome.storage.local.set({ port: arguments[0] })", port)
    press(driver, "Pair")
    switch_to(driver, "/pair/")
    press(driver, "Approve")
    driver.switch_to.window(welcome)
    eventually(lambda: "Analyze the sample" in driver.page_source)


def explained(driver):
    script = f"return [...{CARD}?.querySelectorAll('[aria-busy=false] dt') ?? []].map((dt) => dt.textContent)"
    return [name.lower() for name in driver.execute_script(script)]


def test_firefox_pairs_checks_a_selection_and_analyses_a_page(firefox, server, site):
    pair(firefox, server.port)
    panel = firefox.current_url.replace("welcome", "panel")
    firefox.switch_to.new_window("tab")
    # The extension has no permission for localhost, so it relies on activeTab. The page's policy is strict.
    firefox.get(f"{site}/strict".replace("127.0.0.1", "localhost"))
    paragraph = firefox.find_element(By.XPATH, "//p[contains(text(), 'shameless')]")
    before = paragraph.screenshot_as_png
    firefox.execute_script(f"({SELECT})(document.body, arguments)", "arrogant", "families")
    with firefox.context(firefox.CONTEXT_CHROME):
        firefox.execute_script(SHORTCUT, "S")
    eventually(lambda: explained(firefox) == ASPECTS, 60)
    assert firefox.execute_script(f"return {CARD}.querySelector('strong').textContent") == "Biased"
    assert firefox.execute_script(f"return getComputedStyle({CARD}.querySelector('.card')).borderRadius") == "14px"
    firefox.execute_script(f"{CARD}.querySelector('[aria-label=Close]').click()")

    with firefox.context(firefox.CONTEXT_CHROME):
        firefox.execute_script(SHORTCUT, "L")
    eventually(lambda: RANTS[2] in firefox.execute_script(f"return ({PAINTED})({SENTENCES})"))
    assert paragraph.screenshot_as_png != before
    switch_to(firefox, "welcome.html")
    sidebar = "return browser.extension.getViews({ type: 'sidebar' }).map((view) => view.location.href)"
    assert eventually(lambda: firefox.execute_script(sidebar)) == [panel]
    press(firefox, "Analyze the sample")
    read = "return browser.extension.getViews({ type: 'sidebar' })[0].document.querySelectorAll(arguments[0]).length"
    eventually(lambda: firefox.execute_script(read, "[aria-busy=false] dt") == len(ASPECTS), 60)
    assert firefox.execute_script(read, ".verdict") == 1


def test_a_generation_outlasts_the_service_workers_thirty_seconds(chrome, start_server, site):
    with endpoint(held=True) as llm:
        pair(chrome, start_server("--llm", llm.url).port)
        chrome.switch_to.new_window("tab")
        chrome.get(f"{site}/article")
        chrome.execute_script(f"({SELECT})(document.body, arguments)", "arrogant", "families")
        switch_to(chrome, "welcome.html")
        chrome.execute_script("""return chrome.tabs.query({ url: "*://*/article" }).then(async ([{ id }]) => {
          await chrome.scripting.executeScript({ target: { tabId: id }, files: ["content.js"] });
          await chrome.tabs.sendMessage(id, { type: "selection" });
        })""")
        # The first-run page asks for the server's status, which would keep the worker awake.
        chrome.get("about:blank")
        switch_to(chrome, "/article")
        eventually(lambda: llm.open)
        time.sleep(40)
        llm.go.set()
        eventually(lambda: explained(chrome) == ASPECTS)
