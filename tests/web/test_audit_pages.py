"""Each verdict of the browser's audit, against a database that its operator has meddled with."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from podium.domain.log.notes import VerifierKey
from tests.support import championships
from tests.support.browser import PHONE
from tests.support.clients import ME, invite, ok, play, refused
from tests.support.public_log import check_in_somewhere, finished, head_of, meddle, started
from tests.support.service import Service


@pytest.fixture(scope="module")
def own_service(servers, tmp_path_factory):
    service = Service(servers, tmp_path_factory.mktemp("audited"))
    yield service
    service.close()


@pytest.fixture(scope="module")
def node(own_service):
    """It keeps one match in memory, so that it reads the others as they are stored."""
    return own_service.start_node(cached_matches=1)


@pytest.fixture
def tamper(own_service, ada, bea):
    def run(statements):
        head_of(ada)
        ok(ada.get("/v1/matches", params={"min_position": finished(ada, bea)["position"]}))
        # Playwright's event loop has this thread.
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(meddle, own_service.database_url, statements).result()

    return run


def fails(visitor, check, text=""):
    visitor.sees(".verdict.fail")
    visitor.sees(f".findings .fail:has(strong:text-is('{check}'))", text)
    expect(visitor.page.locator(".proved")).to_have_count(0)
    visitor.excuse("409", "404")


def test_a_match_fails_when_its_record_its_list_or_the_log_disagree(visit, tamper, ada, bea):
    sound, cut, relisted, unlisted, gone, headless = (finished(ada, bea) for _ in range(6))
    loaded, running = started(ada, bea, "formula-elf"), started(ada, bea)
    play(loaded, [ada, bea], actions=6)
    bea.do("resign", loaded), ada.ask("resign", loaded)
    tamper(
        f"""delete from entries where stream = 'match:{cut["id"]}' and seq = {cut["seq"]};
        delete from entries where stream = 'match:{gone["id"]}';
        delete from entries where stream = 'match:{headless["id"]}' and seq = 1;
        delete from match_list where id = '{unlisted["id"]}';
        update match_list set listing = replace(listing::text, '{ada.id}', '{bea.id}')
            where id = '{relisted["id"]}';
        update entries set body = replace(body, '"faces":[', '"faces":["six",')
            where stream = 'match:{loaded["id"]}'"""
    )
    for damaged in (loaded, headless):
        assert refused(ada.get(f"/v1/matches/{damaged['id']}")) == (409, "damaged_record")

    visitor = visit(f"audit/{sound['id']}", **PHONE)
    visitor.sees(".verdict.pass")
    visitor.sees(".proved tbody tr:first-child", ada.name)
    visitor.check_page()
    visitor.open(f"audit/{running['id']}").sees(".empty", "only then")
    visitor.open(f"match/{cut['id']}").sees(".warning", "its record has no ending")
    visitor.open(f"match/{loaded['id']}").sees(".notice", "cannot be replayed")
    visitor.press("Audit")
    fails(visitor, "Chain", "Entry")
    for match, check, text in [
        (cut, "Public log", "no ending"),
        (relisted, "List of matches", "players"),
        (unlisted, "List of matches", "leaves this one out"),
        (gone, "Public log", "no such match"),
        (headless, "File", "cannot be replayed"),
    ]:
        fails(visitor.open(f"audit/{match['id']}"), check, text)
    visitor.check_page()


def test_the_next_audit_is_held_to_the_key_and_the_log_of_the_last(visit, ada, bea):
    def audit_remembering(**changes):
        change = "(changes) => localStorage['podium.log'] = JSON.stringify(changes)"
        visitor.page.evaluate(change, saved | changes)
        visitor.redraw()

    match = finished(ada, bea)
    visitor = visit(f"audit/{match['id']}")
    visitor.sees(".findings .open", "first audit")
    saved = json.loads(visitor.page.evaluate("localStorage['podium.log']"))
    for _ in range(2):
        finished(ada, bea)
        audit_remembering()
        visitor.sees(".findings .pass", "still begins with")

    visitor.page.route("**/consistency?*", lambda route: route.fulfill(json={"hashes": ["0" * 64]}))
    audit_remembering()
    fails(visitor, "Same history")
    visitor.page.unroute("**/consistency?*")

    visitor.page.route("**/checkpoint?*", lambda route: route.fulfill(body=saved["checkpoint"]))
    audit_remembering(checkpoint=ada.get("/v1/log/checkpoint").text)
    fails(visitor, "Same history")
    visitor.page.unroute("**/checkpoint?*")

    audit_remembering(key=VerifierKey("another", bytes(32)).text)
    fails(visitor, "Same key")
    visitor.press("Trust the new log…")
    visitor.press("Trust it")
    visitor.sees(".verdict.pass")


def test_a_collection_must_be_the_players_own_and_whole(visit, tamper, ada, bea):
    check_in_somewhere(ada), check_in_somewhere(bea)
    visitor = visit(f"collection/{ada.id}")
    visitor.press("Audit")
    visitor.sees(".proved", "collected cards")
    others = ok(bea.get(f"/v1/players/{bea.id}/collection/export"))
    visitor.page.route("**/export", lambda route: route.fulfill(json=others), times=1)
    visitor.press("Audit")
    fails(visitor, "Owner")
    tamper(f"delete from entries where stream = 'player:{ada.id}'")
    visitor.press("Audit")
    fails(visitor, "This page")
    fails(visitor, "Public log")


def test_a_championship_is_held_to_its_matches_and_its_page(visit, tamper, ada, bea):
    cup = championships.enter(ada, "pig", [ME, invite(bea)], rounds=[{}, {}])
    ok(championships.ask(bea, "join", cup))
    matches = [bea.do("resign", championships.match_of(ada, cup, n)) for n in (0, 1)]
    shown = championships.await_end(ada, cup)
    visitor = visit(f"championship/{cup['id']}", **PHONE)
    visitor.press("Audit")
    visitor.sees(".verdict.pass")
    visitor.sees(".proved tbody tr:first-child", ada.name)

    shown["standings"][1]["points"] += 50
    visitor.page.route(f"**/{cup['id']}", lambda route: route.fulfill(json=shown), times=1)
    visitor.redraw()
    fails(visitor, "Championship page")
    tamper(f"delete from entries where stream = 'match:{matches[1]['id']}' and seq = 2")
    visitor.redraw()
    fails(visitor, "Matches", "Match 2")
