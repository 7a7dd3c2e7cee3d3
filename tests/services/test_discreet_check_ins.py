import json
from datetime import UTC, datetime, timedelta

import pytest

from podium.audit import verify
from podium.domain.collecting import collection
from podium.domain.collecting.visits import batch_after
from podium.domain.ledger.entry import Stamp
from tests.support.bursts import at_once
from tests.support.clients import ME, invite, ok, refused
from tests.support.collecting import at, check_in
from tests.support.florence import DIGEST, FLORENCE, florence_document
from tests.support.lobby import assert_verifies, started
from tests.support.moderation import admin
from tests.support.waiting import eventually

DANTE, UFFIZI, FIESOLE = "casa-di-dante", "uffizi", "fiesole"
PUBLISH = "/v1/me/pending-cards/publish"


def visit(service, player, *sites):
    for site in sites:
        service.sql("delete from last_visits where player = $1", player.id)
        reply = ok(check_in(player, at(site, discreet=True, entropy="at noon")))
    return reply


def pending_sites(player):
    return sorted({card["site"] for card in ok(player.get("/v1/me/pending-cards"))["items"]})


def export(player):
    return ok(player.get(f"/v1/players/{player.id}/collection/export"))


def played(host, guest):
    match = started(host, guest, game="florence")
    guest.do("resign", match)
    return match, ok(host.get(f"/v1/matches/{match['id']}/export"))


@pytest.mark.parametrize("time", ["00:00:00Z", "23:59:59.999Z", "01:00:00+01:00"])
def test_f15_a_days_visits_share_one_batch_over_a_day_later(time):
    moment = datetime.fromisoformat(f"2026-03-28T{time}")
    assert batch_after(moment) == datetime(2026, 3, 30, tzinfo=UTC) > moment + timedelta(days=1)


def test_nobody_else_can_publish_a_players_cards():
    command, stamp = collection.Publish(DIGEST, DANTE), Stamp("2026-01-01T00:00:00.000Z", "0" * 32)
    _, sealed = collection.publish(
        collection.empty_collection("ada"), FLORENCE, "bea", command, stamp
    )
    file = collection.export_collection("ada", [sealed], {DIGEST: florence_document()})
    assert verify(file).failure.check == "rights"


def test_f15_a_visit_is_judged_at_once_and_shows_to_its_owner_alone(common_service, ada, bea):
    assert refused(check_in(ada, at(DANTE, discreet=True, lat=43.0))) == (422, "too_far")
    reply = visit(common_service, ada, DANTE)
    assert reply["granted"] == list(FLORENCE.sites[DANTE].cards)
    assert datetime.fromisoformat(reply["publish_at"]) > datetime.now(UTC) + timedelta(hours=23)
    assert refused(check_in(ada, at(FIESOLE, discreet=True))) == (422, "too_fast")
    assert visit(common_service, ada, DANTE) == {"granted": [], "position": 0}
    assert (pending_sites(ada), pending_sites(bea)) == ([DANTE], [])
    assert common_service.sql("select from entries where stream = $1", f"player:{ada.id}") == []
    _, file = played(ada, bea)
    assert (file["format"], file["collections"]) == ("podium-match/1", {})

    ada.delete("/v1/me").raise_for_status()
    assert common_service.sql("select from pending_cards where player = $1", ada.id) == []


def test_f15_published_cards_tell_only_their_sites_and_still_verify(common_service, node, ada, bea):
    visit(common_service, ada, UFFIZI, DANTE, FIESOLE)
    assert refused(ada.post(PUBLISH, json={"site": DANTE})) == (400, "malformed")
    replies = at_once(lambda: ok(ada.via(node).post(PUBLISH)) for _ in range(3))
    file = export(ada)
    assert sorted((reply["granted"] for reply in replies), key=len) == [[], [], file["cards"]]
    assert [entry["command"] for entry in file["entries"]] == [
        {"type": "publish", "content": next(iter(file["content"])), "site": site}
        for site in (DANTE, FIESOLE, UFFIZI)
    ]
    assert (file["format"], pending_sites(ada)) == ("podium-collection/2", [])
    assert verify(file).ok
    assert not verify(file | {"format": "podium-collection/1"}).ok
    match, match_file = played(ada, bea)
    assert match_file["format"] == "podium-match/2"
    assert match_file["collections"][ada.id]["cards"] == file["cards"]
    assert_verifies(bea, match)


def test_a_repeated_request_does_not_publish_a_later_visit(common_service, ada):
    visit(common_service, ada, DANTE)
    first = ok(ada.post(PUBLISH, headers={"Idempotency-Key": "once"}))
    visit(common_service, ada, UFFIZI)
    assert ok(ada.post(PUBLISH, headers={"Idempotency-Key": "once"})) == first
    assert pending_sites(ada) == [UFFIZI]
    assert ok(check_in(ada, at(UFFIZI)))["granted"] == list(FLORENCE.sites[UFFIZI].cards)
    assert pending_sites(ada) == []


@pytest.mark.slow
def test_f15_the_batch_takes_only_what_is_due_and_not_banned(common_service, ada, bea):
    # The batch goes in order of id, so it has passed the banned player when it reaches the other.
    cheat, ada = sorted((ada, bea), key=lambda player: player.id)
    visit(common_service, cheat, UFFIZI)
    visit(common_service, ada, UFFIZI, FIESOLE, DANTE)
    admin(common_service, "ban", cheat.id, "--reason", "cheating")
    query = "update pending_cards set publish_at = now() where player = any ($1) and site <> $2"
    common_service.sql(query, [cheat.id, ada.id], FIESOLE)
    eventually(lambda: pending_sites(ada) == [FIESOLE])
    assert pending_sites(cheat) == [UFFIZI]
    file = export(ada)
    told = [(entry["actor"], entry["command"]["site"]) for entry in file["entries"]]
    assert told == [("engine", DANTE), ("engine", UFFIZI)]
    assert verify(file).ok


def test_the_released_verifier_calls_no_discreet_grant_forged(service, release, tmp_path):
    node = service.start_node(checkins="discreet")
    ada, bea = node.register(), node.register()
    assert "publish_at" in ok(check_in(ada, at(DANTE, discreet=False)))
    everything = ("verify", "--all", node.url)
    played(ada, bea)
    assert release.podium(*everything).returncode == 0

    ok(ada.post(PUBLISH))
    terms = {"game": "florence", "entrants": [ME, invite(bea)], "rounds": [{}], "rated": True}
    cup = f"/v1/championships/{ok(ada.post('/v1/championships', json=terms), 201)['id']}"
    ok(bea.post(f"{cup}/join"))
    [match] = ok(bea.get("/v1/matches", params={"status": "playing"}))["items"]
    bea.do("resign", match)
    eventually(lambda: ok(ada.get(cup))["status"] == "finished")
    for path in (f"/v1/players/{ada.id}/collection", f"/v1/matches/{match['id']}", cup):
        file = ok(ada.get(f"{path}/export"))
        assert verify(file).ok
        (tmp_path / "export.json").write_text(json.dumps(file))
        verdict = release.podium("verify", tmp_path / "export.json")
        assert (verdict.returncode, "/2" in verdict.stderr) == (2, True), verdict
    verdict = release.podium(*everything, "--json")
    assert (verdict.returncode, json.loads(verdict.stdout)["failures"]) == (2, []), verdict
    assert (today := service.podium(*everything)).returncode == 0, today
