"""An operator meddles with a running service's database, and an outsider audits it."""

import asyncio
import json
from types import SimpleNamespace

import httpx
import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.client.server_audit import remote, replays
from podium.client.server_audit.run import audit_server
from podium.client.server_audit.saved import SavedAudits
from podium.domain.audit import verify_export
from podium.domain.log.leaves import Leaf
from podium.domain.log.notes import Signer
from podium.services.proofs import log_tree
from podium.services.runtime.database import patient_connection
from podium.system.installed import installed_games
from tests.support.clients import ME, OPEN, ok, play
from tests.support.exports import check_ins
from tests.support.public_log import (
    check_in_somewhere,
    finished,
    head_of,
    key_of,
    meddle,
    started,
    undoing,
)
from tests.support.service import Service

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installation(servers, tmp_path_factory):
    service = Service(servers, tmp_path_factory.mktemp("audited"), checkin_max_speed=1e9)
    try:
        node = service.start_node()
        ada, bea, cy = (node.register() for _ in range(3))
        check_in_somewhere(ada)
        played = started(ada, bea, "florence", rated=True)
        play(played, [ada, bea])
        resigned = finished(cy, bea, "florence", rated=True)
        running = started(ada, cy, "florence")
        finished(ada, cy, "formula-elf")
        ada.do("abort", ada.create("florence", [ME, OPEN]))
        ok(ada.get("/v1/matches"))
        head_of(ada)
        yield SimpleNamespace(
            **{"service": service, "url": node.url, "ada": ada, "bea": bea, "cy": cy},
            **{"played": ada.match(played), "resigned": resigned, "running": running},
        )
    finally:
        service.close()


@pytest.fixture
def world(installation):
    with undoing(installation.service):
        yield installation


def verify(url, *options):
    return CliRunner().invoke(main, ["verify", "--all", url, *map(str, options)])


def verdict(url, *options):
    result = verify(url, "--json", *options)
    found = json.loads(result.stdout)
    assert result.exit_code == (0 if found["ok"] else 1), result.output
    return found


def faults(url, *options):
    return [(f["check"], f["stream"], f["reason"]) for f in verdict(url, *options)["failures"]]


def test_an_honest_server_passes(world):
    result = verify(f"{world.url}/", "--key", key_of(world.ada).text)
    assert result.exit_code == 0, result.output
    for said in (
        "8 leaves",
        "3 matches played again",
        "1 collection granted",
        "1 match in play",
        "6 places of 3 players",
        "3 rows in",
        "Verified",
    ):
        assert said in result.stdout
    assert "came from the server" not in result.stdout


def test_a_verifier_that_lacks_a_game_says_how_to_add_it_and_checks_the_other_charts(service):
    node = service.start_node()
    ada, bea = node.register(), node.register()
    for game in ("pig", "florence"):
        finished(ada, bea, game, rated=True)
    result = verify(node.url)
    assert (result.exit_code, "NOT VERIFIED" in result.stdout) == (2, False)
    assert "PODIUM_GAMES=module:EDITION" in result.stderr
    assert "newer Podium" not in result.stderr
    assert "2 rows in 3 charts: as the matches give them. Not checked: pig." in result.stdout
    service.sql("update chart_rows set points = points + 1 where game = 'florence'")
    assert {check for check, _, _ in faults(node.url)} == {"charts"}


def test_the_collections_inside_an_export_have_proofs_too(installation):
    export = ok(installation.ada.get(f"/v1/matches/{installation.played['id']}/export"))
    [(player, collection)] = export["collections"].items()
    report = verify_export(collection, installed_games(), key_of(installation.ada))
    assert (player, report.ok, report.log.index) == (installation.ada.id, True, 0)


def edit_last_entry(old, new, rehash):
    where = "where e.stream = 'match:{resigned}' and e.body like '%match.ended%'"
    edit = f"update entries e set body = regexp_replace(body, '{old}', '{new}') {where}"
    before = "(select hash from entries p where p.stream = e.stream and p.seq = e.seq - 1)"
    hashed = f"update entries e set hash = sha256({before} || convert_to(body, 'UTF8')) {where}"
    return f"{edit}; {hashed}" if rehash else edit


SWAP = ('"place":1', '"place":2')
SALT = ('"salt":"[0-9a-f]+"', f'"salt":"{"0" * 32}"')
FORGET = "delete from match_list where id = '{0}'; delete from entries where stream = 'match:{0}'"

MEDDLINGS = {
    "a ledger row": (edit_last_entry(*SWAP, False), "matches", "Its hash does not follow"),
    "a ledger row, hashed again": (edit_last_entry(*SWAP, True), "matches", "Deciding it again"),
    "a lawful rewrite": (edit_last_entry(*SALT, True), "matches", "does not lead from this entry"),
    "a row that the node has cached": (
        'update entries set body = replace(body, \'"actor":"{bea}"\', \'"actor":"{cy}"\')'
        " where stream = 'match:{played}' and not milestone",
        "matches",
        "Its hash does not follow",
    ),
    "a row made unreadable": (edit_last_entry("^.", "", False), "matches", "cannot show it"),
    "a card set": (
        "update content set body = replace(body, 'Ponte', 'Bridge')",
        "matches",
        "does not have the digest",
    ),
    "a finished match deleted": (FORGET.format("{resigned}"), "matches", "vanished"),
    "a running match deleted": (FORGET.format("{running}"), "running", "vanished"),
    "an ending deleted": (
        "delete from entries where stream = 'match:{resigned}' and body like '%match.ended%'",
        "matches",
        "cannot show it",
    ),
    "a running match's start": (
        "update entries set hash = sha256(hash)"
        " where stream = 'match:{running}' and body like '%match.started%'",
        "running",
        "not the one that the log recorded",
    ),
    "a grant deleted": (
        "delete from entries where stream = 'player:{ada}'",
        "collections",
        "does not have the grants",
    ),
    "a match unlisted": ("delete from match_list where id = '{played}'", "lists", "vanished"),
    "a listed result": (
        "update match_list set listing = replace(listing, 'resigned', 'completed')",
        "lists",
        "another `result`",
    ),
    "listed options": (
        'update match_list set listing = replace(listing, \'"set":"florence\', \'"set":"siena\')',
        "lists",
        "another `options`",
    ),
    "a defeat left out of its player's list": (
        "delete from match_players where player = '{bea}' and match = '{resigned}'",
        "lists",
        "vanished from the list of player",
    ),
    "a match listed under another game": (
        "update match_list set game = 'cfr' where id = '{played}'",
        "lists",
        "vanished from the list of game",
    ),
    "a listed match that never was": (
        "insert into match_list select 'ghost', 0, game, status, creator, joinable,"
        " replace(listing, id, 'ghost') from match_list where id = '{played}'",
        "lists",
        "lists it as finished, and the log does not",
    ),
    "a made-up result under another status": (
        "insert into match_list select 'ghost', 0, game, 'aborted', creator, joinable,"
        " replace(listing, id, 'ghost') from match_list where id = '{played}'",
        "lists",
        "lists it as finished, and the log does not",
    ),
    "a false copy before the true row": (
        "insert into match_list select 'copy', 999, game, status, creator, joinable,"
        " replace(listing, 'resigned', 'completed') from match_list where id = '{resigned}'",
        "lists",
        "another `result`",
    ),
    "a true copy": (
        "insert into match_list select 'copy', 999, game, status, creator, joinable, listing"
        " from match_list where id = '{resigned}'",
        "lists",
        "listed twice",
    ),
    "a running match among the finished": (
        "update match_list set status = 'finished' where id = '{running}'",
        "lists",
        "wrongly in the list of status finished",
    ),
    "a defeat left out of its player's list for the game": (
        "update match_players set game = 'cfr' where player = '{bea}' and match = '{resigned}'",
        "lists",
        "game florence",
    ),
    "a rank that only a later page shows": (
        # The last of 16 buckets has no higher sibling, so the count then goes in a level up.
        "insert into chart_counts select game, 'rating', shift, (lowest >> shift) + 1, 40"
        " from (select game, min(rating) as lowest,"
        "  case when min(rating) % 16 = 15 then 4 else 0 end as shift"
        "  from chart_rows group by game) bottom on conflict do nothing",
        "charts",
        "shows rank",
    ),
    "a podium row": (
        "update podiums set place = 1 where player = '{bea}' and match = '{resigned}'",
        "podiums",
        "is not one that the log's entries give",
    ),
    "a podium row deleted": ("delete from podiums where player = '{cy}'", "podiums", "missing"),
    "chart points": (
        "update chart_rows set points = points + 1 where player = '{bea}'",
        "charts",
        "shows `points` as",
    ),
    "a rating": ("update chart_rows set rating = rating - 1", "charts", "shows `rating` as"),
    "chart ranks": ("update chart_counts set players = players + 1", "charts", "shows rank"),
    "a chart row deleted": ("delete from chart_rows where player = '{cy}'", "charts", "lacks"),
    "a chart row made up": (
        "insert into chart_rows values ('cfr', 'ghost', 9, 9, 9, 9, 9, 9)",
        "charts",
        "no charted match",
    ),
    "a provisional row": ("update chart_rows set provisional = false", "charts", "`provisional`"),
    "a change of rating": ("update chart_steps set change = change + 1", "ratings", "not the one"),
    "a change left out": (
        "delete from chart_steps where player = '{cy}'",
        "ratings",
        "not the one",
    ),
    "a record": ("update podiums set place = 1", "versus", "Its record against"),
    "a card's holders": ("delete from card_holders", "holders", "with 0 holders"),
    "a leaf": (
        "update log_leaves set hash = sha256(hash) where index = 2",
        "log",
        "not those that it signed",
    ),
}


@pytest.mark.parametrize("meddling", MEDDLINGS)
def test_an_operator_who_meddles_is_caught(world, meddling):
    statements, check, reason = MEDDLINGS[meddling]
    ids = {name: getattr(world, name).id for name in ("ada", "bea", "cy")}
    ids |= {name: getattr(world, name)["id"] for name in ("played", "resigned", "running")}
    meddle(world.service.database_url, statements.format(**ids))
    found = faults(world.url)
    assert any(check == fault[0] and reason in fault[2] for fault in found), found


def test_a_weak_bot_listed_as_a_strong_one_is_caught(world):
    match = world.ada.create("florence", [ME, {"type": "bot", "level": "random"}])
    world.ada.do("resign", match)
    assert faults(world.url) == []
    promoted = "update match_list set listing = replace(listing, 'random', 'strong') where id = $1"
    world.service.sql(promoted, match["id"])
    reason = "The list shows another `seats` than its entries."
    assert faults(world.url) == [("lists", f"match:{match['id']}", reason)]


def add_leaf(world, leaf):
    async def log_it():
        url = world.service.database_url
        async with patient_connection(url) as connection, connection.transaction():
            size = await connection.fetchval("update log_state set size = size + 1 returning size")
            await log_tree.FIRST.append(connection, size - 1, [log_tree.PlacedLeaf(leaf, 1, "")])

    asyncio.run(log_it())


def test_a_backdated_grant_that_is_logged_after_its_match_is_caught(world):
    dan = world.service.nodes[0].register()
    held, export = check_ins(dan.id, 1)
    body = bytes(export.entries[0]).partition(b',"hash":')[0].decode() + "}"
    stream, head = f"player:{dan.id}", held.head.hash
    unlogged = "insert into entries values (0, $1, 1, $2, $3, null, false)"
    world.service.sql(unlogged, stream, bytes.fromhex(head), body)
    match = finished(dan, world.bea, "florence")
    head_of(dan)
    add_leaf(world, Leaf("granted", stream, 1, head))
    reason = f"Its pool has grant 1 of {stream}, logged after its start."
    assert ("matches", f"match:{match['id']}", reason) in faults(world.url)


def test_a_second_ending_is_caught(world):
    stream = f"match:{world.played['id']}"
    add_leaf(world, Leaf("ended", stream, 99, "ab" * 32))
    assert faults(world.url) == [("matches", stream, "The log gives it two endings.")]
    assert f"NOT VERIFIED: {stream} at entry 99" in verify(world.url).stdout


def test_the_next_audit_replays_only_what_is_new(world, tmp_path):
    first = verdict(world.url, "--state-dir", tmp_path)
    world.cy.do("resign", world.running)
    finished(world.bea, world.ada, "florence", rated=True)
    second = verdict(world.url, "--state-dir", tmp_path)
    assert (first["ok"], first["pinned"], first["replayed"]) == (True, False, 4)
    assert (second["ok"], second["pinned"], second["replayed"]) == (True, True, 2)
    assert (second["previous_size"], second["size"]) == (first["size"], first["size"] + 3)
    meddle(world.service.database_url, "update chart_rows set wins = wins + 1")
    for _ in range(2):
        assert {fault[0] for fault in faults(world.url, "--state-dir", tmp_path)} == {"charts"}


def test_an_audit_with_nothing_new_still_has_the_lists_catch_up_first(installation, tmp_path):
    asked = []

    async def note(request):
        if request.url.path == "/v1/matches":
            asked.append(request.url.params.get("min_position"))

    async def audit():
        async with httpx.AsyncClient(event_hooks={"request": [note]}, trust_env=False) as client:
            server = remote.Remote(client, installation.url)
            return await audit_server(server, installed_games(), saved=SavedAudits(tmp_path))

    assert [asyncio.run(audit()).replayed for _ in range(2)] == [4, 0]
    [position] = set(asked)
    assert int(position) > installation.resigned["position"]


def test_a_restore_of_the_database_and_of_the_last_head_is_caught(world, tmp_path):
    with undoing(world.service):
        finished(world.ada, world.bea, "florence")
        assert verdict(world.url, "--state-dir", tmp_path)["ok"]
    for reason in ("had 10 leaves, and now has 8", "no longer begins", "no longer begins"):
        assert verdict(world.url)["ok"]
        [(check, _, found)] = faults(world.url, "--state-dir", tmp_path)
        assert (check, reason in found) == ("log", True), found
        finished(world.bea, world.ada, "florence")


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"card": "david"}, "No grant in the log"), ({"seq": 7}, "lacks"), ({"source": "base"}, None)],
)
def test_a_collection_is_shown_as_it_was_granted(installation, change, reason):
    class Retouching(remote.Remote):
        async def document(self, path, max_bytes, **params):
            shown = await super().document(path, max_bytes, **params)
            if path == f"/v1/players/{installation.ada.id}/collection":
                shown["items"][-1] |= change
            return shown

    async def audit():
        async with httpx.AsyncClient(trust_env=False) as client:
            return await audit_server(Retouching(client, installation.url), installed_games())

    found = [(fault.check, fault.reason) for fault in asyncio.run(audit()).failures]
    assert any(c == "cards" and reason in said for c, said in found) if reason else not found


def test_other_processes_give_the_same_report_as_one(world, monkeypatch):
    meddle(world.service.database_url, FORGET.format(world.resigned["id"]))
    meddle(world.service.database_url, "update content set body = replace(body, 'Ponte', 'Bridge')")
    alone = verdict(world.url, "--cores", 1)
    assert (alone["replayed"], alone["failure_count"] > 2) == (3, True)
    monkeypatch.setattr(replays, "ALONE_SECONDS", 0)
    # A spawned process imports the module afresh, so only there can an export be verified.
    monkeypatch.setattr(replays, "verify_export", None)
    assert verdict(world.url, "--cores", 2) == alone


def test_another_key_than_yours_is_caught(world):
    [(_, _, reason)] = faults(world.url, "--key", Signer("other", bytes(32)).key.text)
    assert "not your key" in reason


def test_matches_that_end_during_the_audit_raise_no_alarm(world, monkeypatch):
    monkeypatch.setattr(remote, "PAGE", 2)
    players, ended, turn = [world.ada, world.bea, world.cy], [], [world.running]

    async def before(request):
        path, first_page = request.url.path, "cursor" not in request.url.params
        if "/charts/" in path or (first_page and "/log/" not in path and "/export" not in path):
            seated = [p for p in players if p.id in {seat["player"] for seat in turn[0]["seats"]}]
            ended.append(seated[0].do("resign", turn[0]))
            players.append(players.pop(0))
            turn[0] = started(players[0], players[1], "florence", rated=True)
            if len(ended) in (1, 2, 9):
                check_in_somewhere(players[len(ended) % 3], site=len(ended))

    async def audit():
        async with httpx.AsyncClient(event_hooks={"request": [before]}, trust_env=False) as client:
            return await audit_server(remote.Remote(client, world.url), installed_games())

    found = asyncio.run(audit())
    assert found.ok, found
    assert found.replayed > 20


@pytest.mark.parametrize("damage", [b"", b"{", b"\xff", b'{"key": "x"}'])
def test_a_damaged_state_gives_no_verdict(installation, tmp_path, damage):
    assert verdict(installation.url, "--state-dir", tmp_path)["ok"]
    [saved] = tmp_path.glob("*.json")
    saved.write_bytes(damage)
    result = verify(installation.url, "--state-dir", tmp_path)
    assert (result.exit_code, "is damaged" in result.stderr) == (2, True)


def test_what_is_no_server_or_no_folder_gives_no_verdict(installation, tmp_path):
    (tmp_path / "file").touch()
    for arguments, said in (
        (["export.json"], "needs a server's URL"),
        (["http://127.0.0.1:99999"], "needs a server's URL"),
        ([f"{installation.url}/v1/matches"], "has no public log"),
        ([installation.url, "--state-dir", tmp_path / "file"], "Cannot keep audits in"),
    ):
        result = verify(*arguments)
        assert (result.exit_code, said in result.stderr) == (2, True), result.output
