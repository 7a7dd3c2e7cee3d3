"""Play and audit in Firefox. The other tests of the web client use Chromium."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browser import PATIENCE_MS, PLAY_ON
from tests.support.clients import ok

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox(monkeypatch):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("Firefox or geckodriver is not on PATH.")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    # With no proxy and no names, the browser can reach only the node, by its address.
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("ui.prefersReducedMotion", 1)
    monkeypatch.setenv("no_proxy", "localhost")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_script_timeout(PATIENCE_MS / 1000)
        yield browser


def test_a_first_visitor_plays_to_the_end_and_audits_the_match(stranger, node, firefox):
    def find(selector):
        wait = WebDriverWait(firefox, PATIENCE_MS / 1000, poll_frequency=0.1)
        return wait.until(lambda _: firefox.find_element(By.CSS_SELECTOR, selector))

    firefox.get(f"{node.url}/?utm_source=mail")
    find("article[aria-label^=Florence] button").click()
    find(".turn.yours")
    match = firefox.current_url.rpartition("/")[2]
    moves = [".cell.legal", ".hand .playable", ".turn .choice:last-child"]
    firefox.execute_script(f"return ({PLAY_ON})(arguments[0])", moves)
    played = ok(stranger.get(f"/v1/matches/{match}"))
    assert played["status"] == "finished"
    assert 0 in played["state"]["laid_by"] or played["state"]["scores"][0] > 0

    firefox.get(f"{node.url}/#/audit/{match}")
    assert "pass" in find(".verdict").get_attribute("class")
    proved = firefox.find_elements(By.CSS_SELECTOR, "section:has(.findings) .pass strong")
    assert "Chain" in [finding.text for finding in proved]
