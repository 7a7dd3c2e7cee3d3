"""The feed of every entry: whole, in order, and with nothing secret in it."""

import json
from itertools import islice

import pytest

from podium.services.feed.event_feed import BATCHES_IN_A_PAGE
from podium.services.storage.tail import BATCH_SIZE
from tests.support.championships import await_end, enter
from tests.support.clients import BOT, ME, OPEN, invite, ok, play, refused
from tests.support.collecting import at, check_in
from tests.support.florence import FLORENCE
from tests.support.moderation import admin
from tests.support.service import Service
from tests.support.signing import register_key


@pytest.fixture(scope="module")
def site(servers, tmp_path_factory):
    service = Service(servers, tmp_path_factory.mktemp("feed"))
    service.start_node()
    yield service
    service.close()


def end_of(site):
    return site.sql("select coalesce(max(position), 0) from entries")[0][0]


def read(client, after, **params):
    items, more = [], True
    while more:
        page = ok(client.get("/v1/events", params={"after": after, **params}))
        items, after, more = items + page["items"], page["next"], page["more"]
    return items


def types(items):
    return [event["type"] for item in items for event in item["events"]]


def test_the_feed_has_every_kind_of_entry_and_no_secret(site):
    [node], start = site.nodes, end_of(site)
    ada, bea, cy, stranger = node.register(), node.register(), node.register(), node.client()
    with stranger.listen("/v1/events/stream") as live:
        match = ada.create("florence", [ME, OPEN], private=True, entropy="my own secret")
        bea.do("join", match, code=match["join_code"])
        play(match, [ada, bea], actions=6)
        watched = stranger.events(match)
        early = read(ada, start)
        ada.do("resign", match)
        cup = ok(cy.post("/v1/championships", json={"game": "pig", "entrants": [ME, OPEN]}), 201)
        place = next(iter(FLORENCE.sites))
        ok(check_in(cy, at(place)))
        admin(site, "void", match["id"], "--reason", "mistake")
        items = read(stranger, start, limit=3)
        heard = list(islice(live, len(items)))

    assert [item["position"] for item in items] == list(range(start + 1, end_of(site) + 1))
    assert [(each.id, each.data) for each in heard] == [(i["position"], i) for i in items]
    assert items[: len(early)] == early
    assert [item["events"] for item in early] == [entry["events"] for entry in watched]
    assert watched != stranger.events(match), "the match had secrets, which its end revealed"
    assert types(items[-3:])[1:] == ["championship.joined", "cards.granted", "ruling.match_voided"]
    assert items[-2]["events"] == [{"type": "cards.granted", "set": "florence"}]
    seed = stranger.events(match)[-1]["events"][-1]["seed"]
    for secret in (seed, match["join_code"], "my own secret", ada.name):
        assert secret not in json.dumps(items)

    of_the_match = [*items[:-3], items[-1]]
    assert read(stranger, start, game="Florence") == of_the_match
    assert read(bea, start, player="me") == of_the_match
    assert read(stranger, start, player=cy.name) == items[-3:-1]
    assert read(stranger, start, type="match.ended, Cards.Granted") == [items[-4], items[-2]]
    assert items[-3]["stream"] == f"championship:{cup['id']}"

    resumed = {"headers": {"Last-Event-ID": str(start + 2)}, "params": {"player": bea.id}}
    with stranger.listen("/v1/events/stream", **resumed) as again:
        assert [each.data for each in islice(again, len(of_the_match) - 2)] == of_the_match[2:]


def test_keys_tournaments_and_rulings_on_players_are_shown_without_names(site):
    [node], start = site.nodes, end_of(site)
    ada = node.register()
    key = register_key(ada, label="my phone")
    terms = {"format": "knockout", "name": "Club night", "private": True}
    cup = await_end(ada, enter(ada, "pig", [BOT, BOT], **terms))
    admin(site, "ban", ada.id, "--reason", "spam")
    items = read(node.client(), start, player=ada.id)
    assert [item["position"] for item in items] == list(range(start + 1, end_of(site) + 1))
    streams = [item["stream"] for item in items]
    assert (streams[0], streams[-1]) == (f"keys:{ada.id}", "rulings")
    assert streams.count(f"championship:{cup['id']}") == cup["seq"]
    assert items[0]["events"] == [{"type": "key.registered", "public_key": key.hex}]
    for hidden in ("withheld", "my phone", "Club night"):
        assert hidden not in json.dumps(items)
    assert read(ada, start, type=",".join(set(types(items)))) == [i for i in items if i["events"]]


def test_what_names_nothing_is_refused(stranger):
    mistyped = stranger.get("/v1/events", params={"type": "match.finished"})
    assert refused(mistyped) == (400, "malformed")
    assert "match.ended" in mistyped.json()["detail"]
    assert refused(stranger.get("/v1/events?game=chess")) == (400, "unknown_game")
    assert refused(stranger.get(f"/v1/events?after={2**50}")) == (400, "malformed")


def test_an_unknown_kind_of_stream_is_withheld_and_a_page_is_bounded(site):
    ada, start, bound = site.nodes[0].register(), end_of(site), BATCHES_IN_A_PAGE * BATCH_SIZE
    event = {"type": "match.ended", "secret": "hush"}
    entry = {"v": 1, "stream": f"diary:{ada.id}", "seq": 1, "at": "2030-01-01T00:00:00.000Z"}
    entry |= {"actor": ada.id, "command": {}, "events": [event], "salt": ""}
    site.sql(
        "insert into entries select $1::int + n, $2, n, '\\x00', $3, null, false"
        " from generate_series(1, $4::int) n",
        start,
        entry["stream"],
        json.dumps(entry),
        bound + 1,
    )
    first = ada.get("/v1/events", params={"after": start, "limit": 1})
    assert [(i["stream"], i["events"], i["withheld"]) for i in ok(first)["items"]] == [
        ("diary", [], True)
    ]
    assert ada.id not in first.text
    nothing = ok(ada.get("/v1/events", params={"after": start, "player": ada.id}))
    assert nothing == {"items": [], "next": start + bound, "more": True}


@pytest.mark.slow
def test_a_node_that_lacks_a_game_withholds_its_events_and_goes_on(site):
    ada, bea, start = site.nodes[0].register(), site.nodes[0].register(), end_of(site)
    match = ada.create("pig", [ME, invite(bea)])
    bea.do("join", match)
    play(match, [ada, bea], actions=1)
    items = read(site.start_node(games="").client(), start)
    assert len(items) == end_of(site) - start
    assert (items[-1]["events"], items[-1]["withheld"]) == ([], True)
    assert "withheld" not in items[0]
