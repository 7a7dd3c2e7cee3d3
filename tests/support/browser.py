"""A visitor in real Chromium, whose console errors fail the test."""

import json
from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 60_000

# Clicks what `selectors` name, the first that is on offer each time, until the match is over.
PLAY_ON = """async (selectors) => {
  while (!document.querySelector(".podium")) {
    const open = document.querySelector(".turn.yours:not([aria-busy])");
    const wanted = ["dialog .primary", ...selectors];
    if (open) wanted.map((each) => document.querySelector(each)).find(Boolean).click();
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
}"""
# A new control ignores pointers for a moment, and every press would have to wait that out.
_TAKE_EARLY_TAPS = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".settling :is(button, a, input, label, .target) { pointer-events: auto; }");
  document.adoptedStyleSheets.push(sheet);
}"""
_SERIOUS_FINDINGS = """async (exclude) =>
  (await axe.run({exclude}, {resultTypes: ["violations"]})).violations
  .filter(({impact}) => impact === "serious" || impact === "critical")
  .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""

expect.set_options(timeout=PATIENCE_MS)


class Visitor:
    def __init__(self, browser, url, player=None, set_clock=None, early_taps=True, **device):
        session = player and {"id": player.id, "name": player.name, "token": player.token}
        stored = [{"name": "podium.session", "value": json.dumps(session)}]
        self.url, self.crashes, self.logged, self.excused = url, [], [], []
        self.context = browser.new_context(
            storage_state={"cookies": [], "origins": [{"origin": url, "localStorage": stored}]},
            # The worker downloads the whole client again, which only a test of it needs.
            **{"reduced_motion": "reduce", "service_workers": "block", **DESKTOP, **device},
        )
        # A fake clock cannot cancel a real timer, so it has to be there before the first page.
        if set_clock:
            set_clock(self.context.clock)
        if early_taps:
            self.context.add_init_script(_TAKE_EARLY_TAPS)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.crashes.append(error.stack))
        self.page.on("console", self._note_message)

    def _note_message(self, message):
        if message.type == "error":
            self.logged.append(message.text)

    def open(self, path=""):
        self.page.goto(f"{self.url}/#/{path}")
        return self

    def redraw(self):
        """Draws the page afresh from the server, at a fraction of the cost of loading it again."""
        self.page.evaluate("dispatchEvent(new Event('hashchange'))")
        self.page.wait_for_selector("main:not([inert])")

    def press(self, name):
        button = self.page.get_by_role("button", name=name, exact=True)
        button.or_(self.page.get_by_role("link", name=name, exact=True)).last.click()

    def sees(self, selector, text=""):
        expect(self.page.locator(selector).filter(has_text=text).first).to_be_visible()

    def match(self):
        """The match whose page is open."""
        self.page.wait_for_url("**/#/match/*")
        return {"id": self.page.url.rpartition("/")[2].partition("?")[0]}

    def play_on(self, *selectors):
        self.page.evaluate(PLAY_ON, selectors)

    def resign(self):
        self.press("Resign")
        self.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
        self.sees(".podium")

    def excuse(self, *expected):
        """Chromium logs every refused or failed request, even one that the page handles well."""
        self.excused += expected

    def unexcused_errors(self):
        """Ask once the page is closed: a request can fail after the page has drawn its refusal."""
        logged = [line for line in self.logged if not any(text in line for text in self.excused)]
        # No excuse covers a crash, whose stack can hold "400" in a port or a line number.
        return self.crashes + logged

    def check_page(self, repeats=None):
        """Nothing sticks out sideways, and axe finds nothing serious. It skips `repeats`."""
        overflow = "document.documentElement.scrollWidth"
        assert self.page.evaluate(overflow) <= self.page.viewport_size["width"]
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        findings = self.page.evaluate(_SERIOUS_FINDINGS, [repeats] if repeats else [])
        assert not findings, findings
