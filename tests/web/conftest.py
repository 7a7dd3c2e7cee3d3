import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import AXE, Visitor

# The headless shell is Chromium without its windows, and needs about half the CPU.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = [
    # A request to another host then fails, with a console error that fails the test.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Each profile would otherwise spend a second of CPU on parts of a window that nobody sees.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "AutofillServerCommunication,HttpsUpgrades,MediaRouter,OptimizationHints,"
    "PaintHolding,Translate",
]


# Playwright keeps an event loop running in its thread, where `asyncio.run` would then fail. So it
# starts after the node, and ends with each module.
@pytest.fixture(scope="module")
def browser(node):
    installed = filter(None, map(shutil.which, _PROGRAMS))
    program = os.environ.get("PODIUM_CHROMIUM") or next(installed, "")
    if not program:
        pytest.skip("Chromium is not on PATH, and PODIUM_CHROMIUM is not set.")
    if not AXE.exists():
        pytest.skip("axe-core is missing: run `npm ci`.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def visit(browser, node):
    """Opens a page, or None yet, in a new browser profile, as `player` or as a first visitor."""
    visitors = []

    def arrive(path="", player=None, **device):
        visitors.append(Visitor(browser, node.url, player, **device))
        return visitors[-1] if path is None else visitors[-1].open(path)

    yield arrive
    for visitor in visitors:
        visitor.context.close()
    assert [error for visitor in visitors for error in visitor.unexcused_errors()] == []
