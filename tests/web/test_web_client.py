"""The web client in real Chromium. One module, so that one browser serves every test."""

import json
import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.clients import BOT, ME, OPEN, invite, ok, play
from tests.support.waiting import eventually

AT_DANTES_HOUSE = {"latitude": 43.7710, "longitude": 11.2571, "accuracy": 12}


def events_of(player, match, kind):
    entries = player.events(match)
    return [event for entry in entries for event in entry["events"] if event["type"] == kind]


def shows_the_result(visitor, match):
    winners = [each["seat"] for each in match["result"]["podium"] if each["place"] == 1]
    tokens = visitor.page.locator(".podium .place-1 .token")
    expect(tokens).to_have_text([str(seat + 1) for seat in winners])


@pytest.fixture
def finished(ada, bea):
    """A Florence match of a few plays, which Bea then resigns."""
    match = bea.do("join", ada.create("florence", [ME, OPEN], rated=True))
    for _ in range(5):
        mover = ada if ada.match(match)["legal_actions"] else bea
        actions = mover.match(match)["legal_actions"]
        mover.act(match, next(a for a in actions if a["type"] == "florence.play"))
    return bea.do("resign", match)


def test_a_first_visitor_is_racing_after_one_click_and_sends_fresh_entropy(visit, stranger):
    visitor = visit()
    visitor.sees(".game", "Formula Elf")
    visitor.check_page()
    sent = []
    visitor.page.on(
        "request", lambda request: request.url.endswith("/actions") and sent.append(request)
    )
    visitor.page.get_by_label("Formula Elf").get_by_text("Play the bots").click()
    match = visitor.match()
    visitor.page.get_by_role("button", name="4 dice").click()
    visitor.page.locator(".dice button[aria-pressed=false]").first.click()
    picked = visitor.page.locator(".dice button[aria-pressed=true]").count()
    visitor.page.get_by_role("button", name=re.compile("^Re-roll")).click()
    visitor.sees(".reroll", "1 free")
    visitor.check_page()
    rolls = [e["faces"] for e in events_of(stranger, match, "elf.dice_rolled") if e["seat"] == 0]
    assert list(map(len, rolls)) == [4, picked]
    assert len({request.post_data_json["entropy"] for request in sent}) == 2


def test_formula_elf_is_played_to_its_end_on_a_phone(visit, ada):
    match = ada.create("formula-elf", [ME, BOT], options={"level": "intermediate"})
    visitor = visit(f"match/{match['id']}", ada, **PHONE)
    visitor.page.get_by_role("button", name="1 die").tap()
    visitor.sees(".route")
    moves = [a for a in ada.match(match)["legal_actions"] if a["type"] == "elf.move"]
    expect(visitor.page.locator(".route")).to_have_count(len(moves))
    visitor.check_page()
    if moves[0]["path"]:
        for _ in ("show the route", "take it"):
            visitor.page.locator(".target").first.tap()
        mine = eventually(lambda: [e for e in events_of(ada, match, "elf.moved") if not e["seat"]])
        assert mine[0]["path"] == moves[0]["path"]
    visitor.play_on(".route", ".numbers > :nth-child(3)", ".turn .choice")
    shows_the_result(visitor, ada.match(match))
    visitor.check_page()
    visitor.press("Rematch")
    visitor.sees(".turn", "How many dice?")
    assert visitor.match()["id"] != match["id"]


def test_florence_is_played_to_its_end_and_a_play_scores_what_its_cell_promised(visit, ada):
    match = ada.create("florence", [ME, BOT])
    visitor, promised = visit(f"match/{match['id']}", ada), []
    page = visitor.page
    for turn in range(4):
        page.locator(".turn.yours:not([aria-busy])").wait_for()
        page.locator(".hand .playable").first.press("Enter")
        if turn == 2:
            page.locator(".cell:not(.legal)").first.click()
            visitor.sees(".turn .problem", "goes on a free cell")
            visitor.check_page()
            page.locator(".cell.legal").first.focus()
        promised.append(int(page.locator(".cell:focus .gain").inner_text()))
        page.keyboard.press("Enter")
    visitor.play_on(".cell.legal", ".hand .playable", ".turn .choice:last-child")
    plays = [e for e in events_of(ada, match, "florence.played") if e["seat"] == 0]
    assert [sum(line["points"] for line in e["lines"]) for e in plays[:4]] == promised
    shows_the_result(visitor, ada.match(match))


def test_cfr_is_raced_to_its_end_beside_a_historical_driver(visit, ada):
    clark = {"type": "historical", "driver": "jim-clark"}
    match = ada.create("cfr", [ME, clark], options={"track": "monaco", "laps": 1})
    visitor = visit(f"match/{match['id']}", ada)
    visitor.press("Build my own")
    top_speed = visitor.page.get_by_role("radiogroup", name="Top speed")
    top_speed.get_by_label("200").check()
    visitor.press("Build this car")
    expect(visitor.page.locator(".turn > .problem")).to_have_text(
        "A whole set-up spends at most 2 build points. See the rule"
    )
    visitor.press("See the rule")
    visitor.sees(".guide .asked", "Before the start")
    visitor.check_page()
    visitor.press("Close")
    visitor.excuse("422")
    visitor.check_page()
    top_speed.get_by_label("140").check()
    visitor.press("Build this car")
    visitor.page.get_by_role("combobox", name="Wear").select_option("1")
    visitor.press("Place the bid")
    visitor.page.get_by_label("Block a pass").check()
    visitor.page.get_by_role("button", name="60 Clear").click()
    visitor.page.get_by_role("button", name="Brake to 40").click()
    visitor.check_page()
    visitor.page.locator(".route").first.click()
    visitor.page.get_by_role("button", name="Pay 1 wear").click()
    visitor.sees(".reasoning", "mph")
    visitor.sees(".commentary", "Jim Clark, in the")
    assert events_of(ada, match, "cfr.plots_revealed")[0]["plots"][0]["block"]
    visitor.sees(".log", "spends 1 wear on braking")
    visitor.play_on(".route", ".speeds > :nth-last-child(1 of .none)", ".turn .choice")
    ended = ada.match(match)
    assert ended["state"]["cars"][0]["top_speed"] == 140
    shows_the_result(visitor, ended)


def test_a_game_with_no_board_is_played_from_its_legal_actions(visit, ada):
    visitor = visit("new/pig", ada)
    visitor.press("Start the match")
    match = visitor.match()
    visitor.sees(".turn .choice", "Roll")
    visitor.play_on(".turn .choice:last-child")
    shows_the_result(visitor, ada.match(match))


def test_a_friend_joins_by_link_and_a_lost_connection_resumes(visit, ada):
    host = visit("new/florence?with=friend", ada)
    host.press("Create the challenge")
    match = host.match()
    link = host.page.get_by_label("Link to share").input_value()
    friend = visit(f"match/{match['id']}", **PHONE)
    friend.sees(".hint", "This match is private")
    friend.open(link.partition("#/")[2])
    friend.press("Take the seat")
    host.sees(".cells")
    friend.sees(".hand .card")
    friend.context.set_offline(True)
    friend.sees(".connection", "Reconnecting")
    host.resign()
    assert ada.await_end(match)["result"]["reason"] == "resigned"
    friend.context.set_offline(False)
    friend.sees(".turn", "You win!")
    expect(friend.page.locator(".connection")).to_be_empty()
    expect(friend.page.locator(".log li", has_text="resigns")).to_have_count(1)
    friend.excuse("ERR_INTERNET_DISCONNECTED")


def test_the_lobby_tells_of_a_challenge_and_the_queue_finds_a_rival(visit, ada, bea):
    visitor = visit("", ada)
    visitor.sees(".game")
    challenge = bea.create("pig", [ME, invite(ada)])
    visitor.page.locator(".item", has_text="Challenge").click()
    visitor.press("Decline")
    visitor.sees("h2", "called off")
    assert bea.match(challenge)["status"] == "aborted"
    visitor.open("queue/florence")
    visitor.page.get_by_label("Clock").select_option("300")
    visitor.press("Join the queue")
    visitor.sees(".loading", "Waiting for 1 rival")
    terms = {"game": "florence", "rated": True, "clock": {"seconds_per_decision": 300}}
    ok(bea.post("/v1/queue", json=terms), 201)
    seats = bea.match(visitor.match())["seats"]
    assert {seat["player"] for seat in seats} == {ada.id, bea.id}
    visitor.sees(".clock", "left")
    visitor.sees(".seat", "away")


def test_a_challenger_is_blocked_from_the_challenge_and_unblocked_in_the_account(visit, ada, bea):
    visitor = visit(f"match/{bea.create('pig', [ME, invite(ada)])['id']}", ada)
    visitor.press("Block")
    visitor.page.get_by_role("dialog").get_by_role("button", name="Block").click()
    visitor.sees("h2", "called off")
    visitor.open(f"player/{bea.id}").sees("button", "Unblock")
    visitor.open("account").sees(".item", bea.name)
    visitor.press("Unblock")
    visitor.sees(".empty", "Nobody")
    assert ok(ada.get("/v1/me/blocks"))["items"] == []


def test_a_replay_follows_its_link_its_keys_and_its_scrubber(visit, finished, stranger):
    def shows(seq):
        table = stranger.match(finished, at=seq)["state"]["table"]
        expect(page.locator(".cell .card")).to_have_count(sum(map(bool, table)))
        expect(page).to_have_url(re.compile(f"/replay/{finished['id']}/{seq}$"))

    last = finished["seq"]
    visitor = visit(f"replay/{finished['id']}/{last - 3}", reduced_motion="no-preference")
    page = visitor.page
    shows(last - 3)
    expect(page.locator(".plot polyline")).to_have_count(2)
    visitor.sees(".log [aria-current]", "plays")
    visitor.check_page()
    page.keyboard.press("ArrowLeft")
    shows(last - 4)
    page.get_by_label("Position in the match").fill("0")
    shows(last - 6)
    page.get_by_label("Speed").select_option("8")
    visitor.press("Play")
    shows(last)
    shows_the_result(visitor, finished)


def test_an_audit_passes_a_true_record_and_catches_a_changed_one(visit, finished, stranger):
    visitor = visit(f"replay/{finished['id']}", **PHONE)
    visitor.press("Audit")
    visitor.sees(".verdict.pass")
    here, there = (visitor.page.locator(".findings").nth(index) for index in (0, 1))
    expect(here.locator(".pass", has_text="Chain")).to_have_count(1)
    expect(here.locator(".open", has_text="Rules")).to_have_count(1)
    expect(there.locator(".pass strong", has_text="Rules")).to_have_count(1)
    visitor.check_page()

    export = stranger.get(f"/v1/matches/{finished['id']}/export").text
    forged = export.replace('"cell":0', '"cell":8')
    assert forged != export
    visitor.page.route("**/export", lambda route: route.fulfill(json=json.loads(forged)))
    visitor.redraw()
    visitor.sees(".verdict.fail")
    expect(here.locator(".fail")).to_contain_text("Chain")
    expect(there.locator(".fail")).to_have_count(0)


def test_checking_in_adds_cards_that_show_where_they_came_from(visit, ada):
    vague = AT_DANTES_HOUSE | {"accuracy": 900}
    visitor = visit("map", ada, geolocation=vague, permissions=["geolocation"], **PHONE)
    visitor.press("I am here!")
    visitor.sees("dialog", "the place goes on the public record")
    visitor.page.get_by_role("dialog").get_by_role("button", name="Check in").click()
    visitor.sees(".problem", "only to 900 m")
    visitor.excuse("422")
    visitor.context.set_geolocation(AT_DANTES_HOUSE)
    visitor.press("I am here!")
    visitor.press("Walk on")
    visitor.sees(".success", "new cards")
    visitor.check_page()
    visitor.press("My collection")
    visitor.sees("h2", "Seen only by you")
    for answer, published in (("Not yet", False), ("Publish them now", True)):
        visitor.open("new/florence").press("Start the match")
        visitor.press(answer)
        visitor.sees(".hand .card")
        start = ada.events(visitor.match())[2]["events"][0]
        collected = start["facts"]["pools"][0]["collected"]
        assert bool(collected) == published
    visitor.open("collection")
    shelf = visitor.page.locator("section", has_text="Collected in the city")
    expect(shelf.get_by_role("link")).to_have_count(len(collected))
    expect(shelf.get_by_role("link", name="Casa di Dante").first).to_be_visible()
    assert collected
    visitor.press("Audit")
    visitor.sees(".verdict.pass")
    visitor.check_page(repeats=".album li:not(:nth-child(10n + 1))")


def test_a_pinch_zooms_the_map_about_the_fingers_and_a_tap_picks_a_place(visit):
    def pins():
        places = "pins => pins.map((pin) => pin.getBoundingClientRect())"
        boxes = visitor.page.locator(".city .pin").evaluate_all(places)
        return [complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]

    def touch(kind, *fingers):
        points = [{"x": at.real, "y": at.imag, "id": n} for n, at in enumerate(fingers)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    visitor = visit("map/casa-di-dante", **PHONE)
    visitor.page.locator(".city .pin.selected").scroll_into_view_if_needed()
    screen, before = visitor.context.new_cdp_session(visitor.page), pins()
    middle = sum(before) / len(before)
    touch("touchStart", middle - 30, middle + 30)
    touch("touchMove", middle - 60, middle + 60)
    touch("touchEnd")
    doubled = [middle + 2 * (pin - middle) for pin in before]
    eventually(lambda: pins() == pytest.approx(doubled, abs=1))
    assert visitor.page.url.endswith("casa-di-dante")

    _, target = sorted(doubled, key=lambda pin: abs(pin - middle))[::6][:2]
    visitor.page.touchscreen.tap(target.real, target.imag)
    picked = visitor.page.locator(".city .pin").nth(doubled.index(target))
    expect(picked).to_have_class(re.compile("selected"))


def test_map_tiles_are_fetched_only_when_asked_for(visit):
    visitor = visit("map")
    visitor.sees(".city .river")
    expect(visitor.page.locator(".city image")).to_have_count(0)
    blank = {"content_type": "image/svg+xml", "body": '<svg xmlns="http://www.w3.org/2000/svg"/>'}
    tile = re.compile(r"^https://tile\.openstreetmap\.org/\d+/\d+/\d+\.png$")
    visitor.page.route(tile, lambda route: route.fulfill(**blank))
    with visitor.page.expect_response(tile):
        visitor.page.get_by_label("Streets").check()
    visitor.sees(".tile-credit", "OpenStreetMap")
    visitor.page.goto("about:blank")


def test_a_name_that_is_markup_stays_text_on_every_page(visit, node, bea):
    name = f"<img src=x onerror=alert({uuid.uuid4().int % 10**9})>"
    player = node.register(name)
    match = bea.do("join", player.create("pig", [ME, OPEN], rated=True))
    play(match, [player, bea], actions=2)
    ok(player.get("/v1/charts/pig", params={"min_position": bea.do("resign", match)["position"]}))
    visitor = visit("", player, **PHONE)
    for path, place in [
        (f"match/{match['id']}", ".podium"),
        (f"player/{player.id}", "h1"),
        (f"replay/{match['id']}", ".replay .seats"),
        ("charts/pig?me=1", "tr.mine"),
        (f"audit/{match['id']}", ".lead"),
    ]:
        visitor.open(path).sees(place, name)
        expect(visitor.page.locator("main img")).to_have_count(0)
        if path.startswith(("player", "charts")):
            visitor.check_page()


def test_a_player_renames_sets_a_password_signs_in_again_and_is_erased(visit, ada, bea):
    visitor, name = visit("account", ada), f"Ada {uuid.uuid4().hex[:8]}"
    page = visitor.page
    page.get_by_label("Name").fill(bea.name)
    page.get_by_label("Birth date").first.fill("1990-12-10")
    visitor.press("Save")
    visitor.sees("form .problem", "name")
    visitor.check_page()
    page.get_by_label("Name").fill(name)
    visitor.press("Save")
    visitor.sees(".me", name)
    assert ok(ada.get("/v1/me"))["birth_date"] == "1990-12-10"
    page.get_by_label("New password").fill("a long enough phrase")
    visitor.press("Set password")
    visitor.sees("form", "Current password")
    visitor.press("Sign out")
    visitor.sees(".hero")
    assert ada.get("/v1/me").status_code == 401
    visitor.press("Sign in")
    page.get_by_label("Name").first.fill(name)
    page.get_by_label("Password", exact=True).fill("a long enough phrase")
    page.keyboard.press("Enter")
    visitor.sees(".hero")
    visitor.open("account").press("Erase my account")
    visitor.press("Erase")
    visitor.sees(".me", "Sign in")
    assert ok(bea.get("/v1/players", params={"name": name}))["items"] == []
    visitor.excuse("409", "401")


def test_a_reset_code_signs_in_and_rulings_are_shown(visit, common_service, finished, ada):
    common_service.podium("admin", "void", finished["id"], "--reason", "cheating")
    common_service.podium("admin", "ban", ada.id, "--reason", "cheating")
    code = common_service.podium("admin", "reset-password", ada.id).stdout
    visitor = visit("account")
    visitor.page.get_by_text("I have a reset code").click()
    reset = visitor.page.locator("details")
    reset.get_by_label("Name").fill(ada.name)
    reset.get_by_label("Reset code").fill(code)
    reset.get_by_label("New password").fill("a long enough phrase")
    visitor.check_page()
    visitor.press("Set my password")
    visitor.sees(".me", ada.name)
    visitor.open("account").sees("main", "This account is banned")
    visitor.open(f"match/{finished['id']}").sees("main", "void: counts in no chart")


def test_a_championship_is_created_played_and_won(visit, ada):
    visitor = visit("championships/new/pig", ada, **PHONE)
    visitor.page.get_by_label("Rounds").select_option("1")
    visitor.check_page()
    visitor.press("Create the championship")
    visitor.press("Play your match")
    visitor.play_on(".turn .choice:last-child")
    visitor.press("Back to the championship")
    visitor.sees(".verdict", "the title")
    visitor.check_page()
    table = ok(ada.get(f"/v1/championships/{visitor.page.url.rpartition('/')[2]}"))["standings"]
    expect(visitor.page.locator("td strong")).to_have_text([str(row["points"]) for row in table])
    visitor.press("Championships")
    visitor.sees(".item", ada.name)


def test_an_invitation_to_a_championship_reaches_the_lobby_and_so_does_its_match(visit, ada, bea):
    visitor = visit("", ada, **PHONE)
    body = {"game": "pig", "entrants": [ME, invite(ada)]}
    declined = ok(bea.post("/v1/championships", json=body), 201)
    visitor.sees(".tag.urgent[data-key=inbox]", "Invitation")
    visitor.check_page()
    visitor.page.locator(f"[data-key='{declined['id']}']", has_text="Invitation").click()
    visitor.press("Decline")
    visitor.sees(".tag", "Not played")
    cup = ok(bea.post("/v1/championships", json=body), 201)
    ok(ada.post(f"/v1/championships/{cup['id']}/join"))
    visitor.open("").sees(f".item[href$='?championship={cup['id']}']")


def test_a_drawn_card_stays_in_hand_a_clock_moves_nothing_and_no_name_is_split(visit, ada):
    match = ada.create("florence", [ME, BOT], clock={"seconds_per_decision": 300})
    visitor = visit(f"match/{match['id']}", ada, **PHONE)
    visitor.page.get_by_role("button", name=re.compile("^Draw")).click()
    visitor.page.locator(".hand .playable", has_text="new").click()
    visitor.sees(".cell.legal")
    heights = visitor.page.evaluate(
        """() => ["9 s", "10 seconds and more left"].map((text) => {
          document.querySelector(".clock").textContent = text;
          return document.querySelector(".whose").offsetHeight;
        })"""
    )
    assert heights[0] == heights[1]

    lines_by_word = visitor.page.evaluate(
        """async () => {
          const main = document.querySelector("script[type=module]").src;
          const { cardFace } = await import(new URL("parts/card.js", main));
          const { contentOf, gameInfo } = await import(new URL("core/catalogue.js", main));
          const { cards } = await contentOf(await gameInfo("florence"), "cards", "florence");
          const slot = document.querySelector(".hand button");
          return cards.flatMap((card) => {
            slot.replaceChildren(cardFace(card));
            const text = slot.querySelector(".name").firstChild;
            return [...card.name.matchAll(/[^ -]+/g)].map(({ 0: word, index }) => {
              const span = new Range();
              span.setStart(text, index);
              span.setEnd(text, index + word.length);
              return [word, span.getClientRects().length];
            });
          });
        }"""
    )
    assert ["Michelangelo", 1] in lines_by_word
    assert [word for word, lines in lines_by_word if lines != 1] == []


def test_a_wrong_address_lost_choices_and_a_revoked_token_are_explained(visit, ada):
    visitor = visit("match/no-such-match", ada)
    visitor.sees("h1", "Off the track")
    visitor.page.route("**/choices", lambda route: route.fulfill(status=503, json={}), times=1)
    visitor.open(f"match/{ada.create('cfr', [ME])['id']}").press("Show my choices")
    visitor.sees(".turn", "Choose your car")
    assert ada.delete("/v1/me/tokens/current").status_code == 204
    visitor.open("account").sees(".toast", "signed out")
    visitor.sees("h1", "Welcome")
    visitor.excuse("404", "503", "401")
