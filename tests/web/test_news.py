"""Knowing what happened: notices, results, charts and players' pages, in real Chromium."""

import re
import uuid

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.clients import ME, OPEN, invite, ok, play

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# Where each of these texts begins, inside an element.
LEFT_EDGES = """(element, texts) => texts.map((text) => {
  const [node, span] = [element.firstChild, new Range()];
  span.setStart(node, node.data.indexOf(text));
  span.setEnd(node, node.data.indexOf(text) + text.length);
  return span.getBoundingClientRect().left;
})"""


def rated_match(winner, loser):
    match = loser.do("join", winner.create("florence", [ME, invite(loser)], rated=True))
    for _ in range(8):
        mover = winner if winner.match(match)["legal_actions"] else loser
        actions = mover.match(match)["legal_actions"]
        mover.act(match, next(a for a in actions if a["type"] == "florence.play"))
    return loser.do("resign", match)


def test_any_page_and_a_hidden_tabs_title_tell_of_a_turn_a_rematch_and_a_decline(visit, ada, bea):
    visitor = visit("charts", ada, **PHONE)
    page = visitor.page
    visitor.sees("h1", "Charts")
    page.evaluate(SET_HIDDEN, True)
    match = bea.do("join", ada.create("pig", [ME, OPEN]))
    while actions := bea.match(match)["legal_actions"]:
        bea.act(match, actions[-1])
    expect(page).to_have_title("(1) Your turn · Charts · Podium")
    page.evaluate(SET_HIDDEN, False)
    visitor.sees(".news", "It is your turn")
    visitor.check_page()
    page.locator(".news a").click()
    expect(page).to_have_title("(1) Your turn · Pig · Podium")
    expect(page.locator(".news")).to_be_empty()

    bea.do("resign", match)
    visitor.sees(".counted", "it was not rated")
    offer = bea.do("rematch", match)
    visitor.sees(".news", f"{bea.name} offers a rematch")
    bea.do("abort", offer)
    expect(page).to_have_title("Pig · Podium")

    visitor.press("Rematch")
    visitor.sees(".loading", "Waiting")
    challenge = visitor.match()
    page.goto("about:blank")
    bea.do("decline", challenge)
    visitor.open("").sees(".item", f"{bea.name} declined the challenge")
    expect(page).to_have_title("(1) Declined · Play · Podium")
    page.locator(".news a").click()
    visitor.sees("main p", f"{bea.name} declined the challenge.")
    visitor.open("").page.reload()
    visitor.sees(".hero")
    expect(page).to_have_title("Play · Podium")


def test_one_hidden_tab_listens_for_all_and_hands_over_when_it_leaves(visit, node, ada, bea):
    visitor = visit("charts", ada)
    first, second = visitor.page, visitor.context.new_page()
    match = bea.create("pig", [ME, invite(ada)])
    expect(first).to_have_title("(1) Challenge · Charts · Podium")
    first.evaluate(SET_HIDDEN, True)
    with first.expect_event("requestfailed", lambda request: "/me/stream" in request.url):
        second.goto(f"{node.url}/#/charts")
    second.evaluate(SET_HIDDEN, True)
    expect(second).to_have_title("(1) Challenge · Charts · Podium")
    expect(first).to_have_title("Charts · Podium")

    ada.do("decline", match)
    expect(second).to_have_title("Charts · Podium")
    second.goto("about:blank")
    bea.create("florence", [ME, invite(ada)])
    expect(first).to_have_title("(1) Challenge · Charts · Podium")
    first.evaluate(SET_HIDDEN, False)
    visitor.sees(".news", "Florence")
    expect(first).to_have_title("(1) Challenge · Charts · Podium")


def test_the_lobby_shows_the_queue_and_strangers_get_a_clock(visit, ada, bea):
    untimed = bea.create("pig", [ME, OPEN])
    visitor = visit("new/pig?with=friend", ada, **PHONE)
    visitor.page.get_by_label("List open seats").check()
    visitor.press("Create the challenge")
    listed = ada.match(visitor.match())
    assert listed["clock"] == {"seconds_per_decision": 60}
    visitor.open("queue/pig").sees("h1", "Find a rival")
    visitor.page.get_by_label("Rated:").uncheck()
    visitor.press("Join the queue")
    visitor.sees(".loading", "Waiting for 1 rival")
    visitor.open("").sees(".panel:has-text('You are in the queue')", "60 seconds a move")
    visitor.sees(f".panel:has-text('Open seats') [data-key='{listed['id']}']")
    expect(visitor.page.locator(f"[data-key='{untimed['id']}']")).to_have_count(0)
    terms = {"game": "pig", "rated": False, "clock": listed["clock"]}
    ok(bea.post("/v1/queue", json=terms), 201)
    visitor.sees(".news", "Your match has started")
    expect(visitor.page.get_by_text("You are in the queue")).to_have_count(0)


def test_a_challenges_link_leads_through_signing_in_and_back(visit, stranger, bea):
    name, password = f"Ada {uuid.uuid4().hex[:8]}", "a long enough phrase"
    player = ok(stranger.post("/v1/players", json={"name": name, "password": password}), 201)
    match = bea.create("pig", [ME, {"type": "invite", "player": player["id"]}])
    visitor = visit(f"match/{match['id']}", **PHONE)
    visitor.press("Sign in to answer")
    visitor.page.get_by_label("Name").first.fill(name)
    visitor.page.get_by_label("Password", exact=True).fill(password)
    visitor.page.keyboard.press("Enter")
    visitor.press("Take the seat")
    bea.await_match(match, lambda now: now["status"] == "playing")


def test_a_result_leads_to_the_chart_and_to_a_rival_even_once_erased(visit, node, ada, bea):
    match = rated_match(bea, ada)
    rated_match(ada, bea)
    visitor = visit(f"match/{match['id']}", ada, viewport={"width": 640, "height": 240})
    page = visitor.page
    visitor.sees(".counted", "Rating 956 (\N{MINUS SIGN}44)")
    visitor.press("See the chart")
    expect(page.locator("[data-sought]", has_text=ada.name)).to_be_in_viewport()
    visitor.press("Charts")
    expect(page.locator("[data-sought]")).to_have_count(0)
    visitor.sees(".tabs [aria-current]", "Florence")
    visitor.press("Find me")
    expect(page.locator("[data-sought]", has_text=ada.name)).to_be_in_viewport()
    rival = page.get_by_role("link", name=bea.name)
    rival.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    rival.click()
    visitor.sees(".record", "1 won, 1 lost")
    [row] = ok(ada.get("/v1/charts/florence", params={"around": bea.id, "limit": 1}))["items"]
    figures = [re.compile(rf"^{row['rank']}\D"), str(row["points"]), f"{row['rating']}?", "1 of 2"]
    expect(page.locator(".figures dd")).to_have_text(figures)
    visitor.sees(f".plot [aria-label='From 1000 to {row['rating']}']")
    visitor.check_page()
    page.go_back()
    visitor.sees("h1", "Charts")
    assert page.evaluate("scrollY") == scroll > 0

    assert bea.delete("/v1/me").status_code == 204
    visitor.open(f"player/{bea.id}").sees("h1", "Erased player")
    visitor.sees(".item", "1st in Florence")
    visitor.open(f"collection/{bea.id}").sees("h1", "Erased player's collection")
    visitor.open("collection/nobody").sees("h1", "Off the track")
    visitor.open("charts").sees("h1", "Charts")
    visitor.open("player/nobody").sees("h1", "Off the track")
    visitor.excuse("404")


def test_a_list_keeps_the_servers_time_and_back_returns_to_it_as_long_as_it_was(visit, ada):
    for _ in range(13):
        ada.do("abort", ada.create("pig", [ME, OPEN]))
    visitor = visit(None, ada, **PHONE)
    visitor.page.add_init_script("{ const { now } = Date; Date.now = () => now() + 9e6; }")
    visitor.open(f"player/{ada.id}").press("Show more")
    oldest = visitor.page.locator("a.item").nth(12)
    expect(oldest).to_contain_text("just now")
    oldest.click()
    visitor.sees("main p", "You called the match off")
    visitor.page.go_back()
    expect(oldest).to_be_in_viewport()


def test_names_that_read_right_to_left_keep_their_order(visit, node):
    names = [f"{name} {uuid.uuid4().int % 10**9}" for name in ("שרה", "مريم")]
    first, second = map(node.register, names)
    play(second.do("join", first.create("pig", [ME, OPEN])), [first, second], actions=1)
    row = visit(f"player/{first.id}").page.locator(".item .what > span")
    edges = row.evaluate(LEFT_EDGES, [names[0], " v ", names[1]])
    assert edges == sorted(edges)
