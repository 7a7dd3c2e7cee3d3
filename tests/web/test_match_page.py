"""What a newcomer needs of a match's page, on any screen."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.clients import BOT, ME, OPEN, invite, ok, play

SCREENS = [(390, 720), (1280, 720), (640, 360), (360, 640)]
CLOCK = {"seconds_per_decision": 300}

# What matters and is not wholly on the screen, or is cut off by a part that scrolls.
_OUT_OF_VIEW = """() => {
  const wanted = `.whose strong, .clock, .turn h2, .turn button, .turn .button, .turn input, .tip,
    .turn .hint, .warning, .podium, .heading button, .cell, .hand button, .track`;
  return [...document.querySelectorAll(wanted)].filter((element) => {
    const box = element.getBoundingClientRect();
    const frame = (element.closest(".turn, .hand") ?? document.body).getBoundingClientRect();
    const bottom = Math.min(innerHeight, frame.bottom);
    return box.height && (box.top < 0 || box.bottom > bottom + 1 || box.right > innerWidth + 1);
  }).map((element) => element.textContent);
}"""
_CLICK_FIRST = """async (selectors) => {
  selectors.map((each) => document.querySelector(each)).find(Boolean).click();
  const question = document.querySelector("dialog[open]");
  question?.querySelector(".primary").click();
  if (question) await new Promise((resolve) => question.addEventListener("close", resolve));
}"""


def your_turn_or_the_end(page):
    page.locator(".turn.yours:not([aria-busy]), .podium").wait_for()
    return not page.locator(".podium").count()


def all_in_view(page, screens):
    for width, height in screens:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(_OUT_OF_VIEW) == [], (width, height)


@pytest.mark.parametrize(
    ("game", "options", "selectors", "decisions"),
    [
        ("florence", {}, [".cell.legal", ".hand .playable", ".turn .choice:last-child"], 14),
        ("formula-elf", {"level": "advanced"}, [".route", ".turn .choice:last-child"], 6),
        (
            "cfr",
            {"laps": 1},
            [".cars + button", "form .primary", ".route", ".speeds > :last-child", ".choice"],
            14,
        ),
    ],
)
def test_a_match_needs_no_scrolling(visit, ada, game, options, selectors, decisions):
    match = ada.create(game, [ME, BOT], options=options, clock=CLOCK)
    visitor, seen = (
        visit(f"match/{match['id']}", ada, viewport={"width": 360, "height": 640}),
        set(),
    )
    page = visitor.page
    visitor.sees(".learning .clock", "left")
    for _ in range(decisions):
        if not your_turn_or_the_end(page):
            break
        kind = re.sub(r"\d", "", page.locator(".turn h2").inner_text())
        all_in_view(page, SCREENS[-1:] if kind in seen else SCREENS)
        seen.add(kind)
        page.evaluate(_CLICK_FIRST, selectors)
    if your_turn_or_the_end(page):
        visitor.resign()
    all_in_view(page, SCREENS)
    visitor.press("How to play")
    visitor.sees(".guide .picture")
    visitor.check_page()


def test_a_turn_brings_back_a_player_who_has_scrolled_away(visit, ada):
    match = ada.create("cfr", [ME])
    visitor = visit(f"match/{match['id']}", ada, **PHONE)
    visitor.sees(".turn", "Choose your car")
    visitor.page.evaluate("document.body.style.paddingBottom = '300vh'; scrollTo(0, 9999)")
    expect(visitor.page.locator(".whose")).not_to_be_in_viewport()
    play(match, [ada], actions=1)
    expect(visitor.page.locator(".whose")).to_be_in_viewport()


def rewind(visitor, earlier):
    """The page will take this view of a match for the present."""
    visitor.page.route(f"**/matches/{earlier['id']}", lambda route: route.fulfill(json=earlier))


def stop(clock):
    clock.pause_at(time.time() + 3600)


def an_hour_slow(clock):
    clock.set_system_time(time.time() - 3600)


def test_a_control_that_appears_under_a_double_tap_ignores_it(visit, ada):
    match = ada.create("florence", [ME, BOT])
    # The page's timers are held, so the second tap is soon enough however slow this machine is.
    visitor = visit(f"match/{match['id']}", ada, set_clock=stop, early_taps=False, **PHONE)
    page = visitor.page
    visitor.sees(".choice", "Draw")
    page.clock.run_for(500)
    page.get_by_role("button", name=re.compile("^Draw")).tap()
    keep = page.get_by_role("button", name="You keep the card")
    box = keep.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.clock.run_for(500)
    expect(page.locator(".turn.yours:not([aria-busy]) h2")).to_have_text("Play the card you drew")
    assert ada.match(match)["state"]["drew"]
    keep.tap()
    visitor.sees(".log", f"{ada.name} passes")


def test_a_countdown_is_right_on_a_slow_clock_and_a_time_out_is_called_one(visit, ada):
    # In a shorter game, the bot could win before the third time-out.
    hurried = ada.create("formula-elf", [ME, BOT], clock={"seconds_per_decision": 1})
    match = ada.create("pig", [ME, BOT], clock={"seconds_per_decision": 100})
    visitor = visit(f"match/{match['id']}", ada, set_clock=an_hour_slow)
    expect(visitor.page.locator(".clock")).to_have_text(re.compile(r"^([4-9]\d|100) seconds left"))

    ended = ada.await_end(hurried)
    assert ended["timeouts"] == [{"in_a_row": 3, "left": 0}, {"in_a_row": 0, "left": 3}]
    visitor.open(f"match/{hurried['id']}").sees(".turn", "Ended by a time-out")
    visitor.sees(".seat", "timed out")
    visitor.sees(".log", "is out, after 3 time-outs in a row")
    assert "resign" not in visitor.page.locator("main").inner_text().lower()

    rewind(visitor, ada.match(hurried, at=ended["seq"] - 1))
    visitor.page.route("**/v1/matches/*/stream*", lambda route: route.fulfill(status=204))
    visitor.redraw()
    visitor.sees(".warning", "2 time-outs in a row. One more puts you out")


def test_a_last_card_that_loses_is_announced_and_asked_about(visit, ada, bea):
    match = bea.do("join", ada.create("florence", [ME, OPEN]))
    visitor = visit(None, ada if ada.match(match)["legal_actions"] else bea, **PHONE)

    def last_card(route):
        body = route.fetch().json()
        if "state" in body:
            del body["state"]["hand"][1:]
        for item in body.get("items", []):
            item.update(risk="danger", note="This ends the match: you lose, 0 to 9.")
        route.fulfill(json=body)

    visitor.page.route(re.compile(f"/{match['id']}(/choices)?$"), last_card)
    visitor.open(f"match/{match['id']}").sees(".warning", "you would lose")
    visitor.page.locator(".hand button").tap()
    visitor.sees(".about b")
    visitor.page.locator(".cell", has_text="loses").first.tap()
    visitor.sees("dialog", "you lose, 0 to 9")
    visitor.press("Think again")
    expect(visitor.page.locator(".turn.yours:not([aria-busy])")).to_be_visible()
    assert ada.match(match)["seq"] == match["seq"]


def recklessness(choice):
    outlook, action = choice["effects"].get("outlook"), choice["action"]
    return bool(outlook and outlook["cost"]["crashes"]), action.get("speed", 0), "roll" in action


def test_a_crash_is_announced_and_the_rest_of_the_race_is_skipped(visit, ada):
    clark = {"type": "historical", "driver": "jim-clark"}
    match = ada.create("cfr", [ME, clark, BOT], options={"laps": 1})
    car = {"acceleration": 2, "deceleration": -1, "top_speed": 2, "start_speed": 1}
    ada.act(match, {"type": "cfr.setup", **car, "wear": -1, "skill": -1})
    now = ada.act(match, {"type": "cfr.bid", "wear": 0, "skill": 0})
    # With its timers held, the page cannot act the race out by itself.
    visitor = visit(None, ada, set_clock=stop, reduced_motion="no-preference", **PHONE)
    while now["state"]["cars"][0]["out"] is None:
        now = ada.await_match(
            match, lambda view: view["decision"] or view["state"]["cars"][0]["out"] is not None
        )
        if choices := ok(ada.get(f"/v1/matches/{match['id']}/choices"))["items"]:
            now = ada.act(match, max(choices, key=recklessness)["action"])
    ada.await_end(match)
    rewind(visitor, now)
    visitor.open(f"match/{match['id']}").sees(".fate", "Your race is over")
    visitor.page.clock.run_for(500)
    visitor.press("Skip to the result")
    visitor.page.clock.run_for(4000)
    visitor.sees(".podium")
    visitor.sees(".fate", "Your race is over")


def test_a_phone_in_a_match_shows_news_of_another_and_starts_afresh_after_a_failover(
    visit, ada, bea
):
    visitor = visit(f"match/{ada.create('cfr', [ME])['id']}", ada, **PHONE)
    visitor.sees(".turn", "Choose your car")
    other = bea.create("florence", [ME, invite(ada)])
    expect(visitor.page.locator(".news a", has_text="challenges you")).to_be_in_viewport()
    visitor.press("Dismiss")
    expect(visitor.page.locator(".back")).to_have_css("background-image", re.compile("gradient"))

    ada.do("join", other)
    failover = {"content_type": "text/event-stream", "body": "event: failover\ndata: {}\n\n"}
    visitor.page.route("**/matches/*/stream*", lambda route: route.fulfill(**failover), times=1)
    with visitor.page.expect_event("load"):
        visitor.open(f"match/{other['id']}")
    visitor.sees(".hand .card")


def test_a_refusal_is_in_a_players_words(visit, ada):
    refusals = [
        ada.post(
            "/v1/matches", json={"game": "pig", "seats": [ME], "clock": {"seconds_per_decision": 0}}
        ),
        ada.patch("/v1/me", json={"name": "x" * 5000}),
        ada.patch("/v1/me", json={"name": " "}),
        ada.patch("/v1/me", json={"birth_date": "1066-10-14"}),
        ada.patch("/v1/me", json={"birth_date": "soon"}),
        ada.post(
            "/v1/matches", json={"game": "pig", "seats": [ME, {"type": "invite", "player": "x"}]}
        ),
        [ada.post("/v1/queue", json={"game": "formula-elf", "clock": CLOCK}) for _ in "12"][1],
    ]
    for entry in ada.get("/v1/queue").json()["items"]:
        ada.delete(f"/v1/queue/{entry['id']}")
    details = [reply.json()["detail"] for reply in refusals]
    assert all("`" in detail for detail in details)
    reworded = visit().page.evaluate(
        """async (details) => {
          const main = document.querySelector("script[type=module]").src;
          return details.map((await import(new URL("core/plain-words.js", main))).plainly);
        }""",
        details,
    )
    assert [text for text in reworded if not re.fullmatch(r"[A-Z][^`$_/]+\.", text)] == []
    assert reworded[2] == "The name must not be blank."
    assert reworded[-1] == "You are already in this game's queue."
