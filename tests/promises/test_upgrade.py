"""What the release stored opens today, and programs written for the release still work."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.support.accounts import set_password, sign_in, with_scopes
from tests.support.championships import await_end, enter, match_of, path_of
from tests.support.clients import BOT, ME, OPEN, ok, play, refused
from tests.support.florence import DIGEST
from tests.support.public_log import check_in_somewhere, head_of, key_of, started
from tests.support.servers import reachable_folder
from tests.support.service import PODIUM, NodeProcess, environment

GAMES = {"formula-elf": {"level": "advanced"}, "florence": {}, "cfr": {"laps": 1}}
SETTINGS = {"rate_limits": "off", "checkin_max_speed": 1e9}


def podium(*arguments):
    command = [*PODIUM, *map(str, arguments)]
    return subprocess.run(command, env=environment(), capture_output=True, text=True)


def printed(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_released(now, then):
    """Today's reply without the fields that have been added since the release."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now


@contextmanager
def stopping(node):
    try:
        yield node
    finally:
        node.stop()


def requests_with_keys(ada, bea):
    """Each gives the id of what it made or joined, and the same id when it is sent again."""

    def once(player, path, **body):
        reply = player.post(path, json=body, headers={"Idempotency-Key": path})
        assert reply.is_success, reply.text
        return {"id": reply.json()["id"]}

    places = [ME, OPEN, OPEN]
    match = once(ada, "/v1/matches", game="formula-elf", seats=places)
    cup = once(ada, "/v1/championships", game="formula-elf", entrants=places)
    return [
        once(bea, f"/v1/matches/{match['id']}/join"),
        once(bea, path_of(cup, "join")),
        once(ada, "/v1/me/tokens", scopes=["read"]),
    ]


def make_history(node):
    ada, bea = node.register("Ada"), node.register("Bea")
    assert set_password(ada).is_success
    check_in_somewhere(ada)
    check_in_somewhere(bea, site=1)

    rated = started(ada, bea, "florence", rated=True)
    play(rated, [ada, bea])
    finished, running = [rated], []
    for game, options in GAMES.items():
        finished.append(ada.create(game, [ME, BOT], options=options))
        play(finished[-1], [ada])
        running.append(started(ada, bea, game, options=options))
        play(running[-1], [ada, bea], actions=5)
        assert ada.match(running[-1])["status"] == "playing"

    finished_cup = await_end(ada, enter(ada, "formula-elf", [BOT, BOT], rounds=[{}]))
    running_cup = enter(ada, "florence", [ME, BOT], rounds=[{}, {}])
    ada.do("resign", match_of(ada, running_cup, fixture=0))
    match_of(ada, running_cup, fixture=1)

    records = [f"/v1/matches/{match['id']}" for match in finished] + [path_of(finished_cup)]
    records += [f"/v1/players/{player.id}/collection" for player in (ada, bea)]
    pages = [*records, "/v1/me", f"/v1/players/{bea.id}", "/v1/charts/florence"]
    for match in running:
        pages += [f"/v1/matches/{match['id']}", f"/v1/matches/{match['id']}/events"]
    return SimpleNamespace(
        ada=ada,
        bea=bea,
        reader=with_scopes(ada, "read"),
        keyed=requests_with_keys(ada, bea),
        running=running,
        running_cup=running_cup,
        leaves=head_of(ada).size,
        key=key_of(ada).text,
        replies={path: ok(ada.get(path)) for path in pages},
        exports=[ada.get(f"{path}/export").raise_for_status().content for path in records],
    )


@pytest.fixture(scope="module")
def past(release):
    """What the release left behind: a data folder with its own Postgres, a backup and an audit."""
    with reachable_folder() as folder:
        data, backup, audits = folder / "data", folder / "podium.backup", folder / "audits"
        env = release.environment(data_dir=data, **SETTINGS)
        with stopping(NodeProcess(env, folder / "released.log", program=release.program)) as node:
            past = make_history(node)
            printed(release.podium("verify", "--all", node.url, "--state-dir", audits))
            printed(release.podium("backup", backup, data_dir=data))
        past.data, past.backup, past.audits, past.port = data, backup, audits, node.port
        yield past


@pytest.fixture(params=["data folder", "backup"])
def upgraded(request, past, tmp_path):
    """Today's node on what the release stored. It has the old address, which the audit saved."""
    address = ("--port", str(past.port))
    if request.param == "backup":
        service = request.getfixturevalue("service")
        printed(service.podium("restore", past.backup))
        yield service.start_node(*address, games="", **SETTINGS)
    else:
        env = environment(data_dir=past.data, **SETTINGS)
        with stopping(NodeProcess(env, tmp_path / "today.log", address)) as node:
            yield node


def test_what_the_release_stored_opens_plays_on_and_verifies(release, past, upgraded, tmp_path):
    ada, bea, reader = (player.via(upgraded) for player in (past.ada, past.bea, past.reader))
    for path, then in past.replies.items():
        if path.endswith("/collection"):
            # A playable card names the set's current version.
            then = then | {"items": [card | {"content": DIGEST} for card in then["items"]]}
        assert as_released(ok(ada.get(path)), then) == then, path
    assert sign_in(upgraded.client(), "Ada").is_success
    assert refused(reader.ask("resign", past.running[0]))[0] == 403
    assert requests_with_keys(ada, bea) == past.keyed

    check_in_somewhere(ada, site=2)
    last_round = match_of(ada, past.running_cup, fixture=1)
    for match in [*past.running, last_round]:
        play(match, [ada, bea])
        assert ada.match(match)["result"]["reason"] == "completed"
        url = f"{upgraded.url}/v1/matches/{match['id']}"
        printed(release.podium("verify", url))
    assert await_end(ada, past.running_cup)["reason"] == "completed"
    records = ok(ada.get("/v1/log/leaves?log=records"))["items"]
    assert [leaf.split()[0] for leaf in records] == ["opened", "closed"] * 2

    audit = ("verify", "--all", upgraded.url, "--json", "--key", past.key)
    audits = shutil.copytree(past.audits, tmp_path / "audits")
    resumed = json.loads(printed(podium(*audit, "--state-dir", audits)))
    assert resumed["size"] > resumed["previous_size"] == past.leaves
    afresh = json.loads(printed(podium(*audit)))
    assert len(past.running) < resumed["replayed"] < afresh["replayed"]
    # The released verifier may say that it is too old, with exit 2, but never cry forgery.
    by_release = release.podium(*audit)
    assert by_release.returncode in (0, 2), by_release.stdout + by_release.stderr


def test_the_exports_of_the_release_verify(past, tmp_path):
    file = tmp_path / "export.json"
    for export in past.exports:
        file.write_bytes(export)
        assert json.loads(printed(podium("verify", file, "--json", "--key", past.key)))["ok"]


def test_a_released_node_cannot_write_once_a_new_one_has_started(release, service):
    old = release.start_node(service)
    ada, bea = old.register(), old.register()
    match, waiting = started(ada, bea, "florence"), ada.create("florence", [ME, OPEN])
    every_table = "select relname from pg_stat_user_tables"
    released = set(service.sql(every_table))
    new = service.start_node()
    tables = {name for (name,) in released.intersection(service.sql(every_table))}
    fenced = service.sql("select tgrelid::regclass::text from pg_trigger where tgname = 'fence'")
    # Two counters are written only by other tables' triggers.
    assert tables - {name for (name,) in fenced} <= {"migrations", "name_changes", "revocations"}
    for reply in (
        bea.ask("resign", match),
        bea.ask("join", waiting),
        bea.patch("/v1/me", json={"name": "Bea"}),
        bea.post("/v1/queue", json={"game": "florence"}),
        bea.delete("/v1/me"),
        old.client().post("/v1/players", json={"name": "Cy"}),
    ):
        assert refused(reply) == (503, "database_away")
    play(match, [ada.via(new), bea.via(new)])
    assert ada.via(new).match(match)["result"]["reason"] == "completed"
    assert json.loads(printed(podium("verify", "--all", new.url, "--json")))["replayed"] == 1


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("runner", "bot"), [(sys.executable, "bot.py"), ("node", "bot.js")], ids=["py", "js"]
)
def test_the_example_bots_of_the_release_still_play(release, node, stranger, runner, bot, game):
    if not shutil.which(runner):
        pytest.skip("needs Node")
    command = [runner, release.files / "examples" / bot, node.url, game, json.dumps(GAMES[game])]
    env = environment() | {"no_proxy": "127.0.0.1"}
    said = json.loads(printed(subprocess.run(command, env=env, capture_output=True, text=True)))
    assert stranger.match({"id": said["match"]})["result"] == said["result"]
    assert said["result"]["reason"] == "completed"
