"""Outsiders audit a server on which players sign."""

import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from podium.cli import main
from podium.client.server_audit.history import History, Logged
from podium.client.server_audit.key_records import KeyUse, key_faults
from podium.domain.signing.keys import Place, empty_keyring
from tests.support.clients import ME, OPEN, ok
from tests.support.moderation import admin
from tests.support.public_log import meddle, undoing
from tests.support.service import Service
from tests.support.signing import Key, register_key, resign, stir
from tests.support.waiting import eventually


def verify(*arguments):
    done = CliRunner().invoke(main, ["verify", "--json", *map(str, arguments)])
    return done.exit_code, json.loads(done.stdout)


@pytest.fixture(scope="module")
def world(servers, tmp_path_factory):
    service = Service(servers, tmp_path_factory.mktemp("keys"), games="")
    try:
        node = service.start_node()
        ada, bea = node.register(), node.register()
        old, key, beas = register_key(ada), register_key(ada), register_key(bea)
        match = bea.do("join", ada.create("florence", [ME, OPEN], ready_seconds=60), ready=True)
        stir(ada, old, match)
        ada.delete(f"/v1/me/keys/{old.hex}")
        stir(bea, beas, match, sign_all=True)
        resign(ada, key, match)
        url = f"{node.url}/v1/matches/{match['id']}"
        pins = [f"--player-key={ada.id}:{each.hex}" for each in (old, key)]
        yield SimpleNamespace(
            service=service, node=node, ada=ada, bea=bea, beas=beas, url=url, pins=pins
        )
    finally:
        service.close()


@pytest.mark.slow
def test_an_auditor_who_pins_a_players_keys_accepts_no_others(world, tmp_path):
    whole = ("--all", world.node.url, "--state-dir", tmp_path)
    assert verify(world.url, *world.pins)[0] == verify(*whole, *world.pins)[0] == 0
    code, report = verify(world.url, world.pins[0])
    assert (code, report["failure"]["check"]) == (1, "signatures")
    code, verdict = verify(*whole, world.pins[0])
    assert (code, [each["check"] for each in verdict["failures"]]) == (1, ["keys"])


@pytest.mark.slow
def test_a_key_that_the_server_hides_fails_the_audit(world):
    with undoing(world.service):
        meddle(
            world.service.database_url, f"delete from entries where stream = 'keys:{world.bea.id}'"
        )
        code, verdict = verify("--all", world.node.url)
    assert code == 1
    assert "not shown as the log recorded" in verdict["failures"][0]["reason"]


def test_the_released_verifier_is_too_old_and_accuses_nobody(world, release):
    def verdicts():
        runs = [release.podium("verify", *how) for how in ([world.url], ["--all", world.node.url])]
        return [run.returncode for run in runs]

    assert verdicts() == [2, 2]
    terms = {"game": "florence", "entrants": [ME, OPEN], "rounds": [{}], "ready_seconds": 60}
    cup = f"/v1/championships/{ok(world.ada.post('/v1/championships', json=terms), 201)['id']}"
    assert verdicts() == [2, 2]

    ok(world.bea.post(f"{cup}/join", json={"ready": True}))
    [match] = eventually(lambda: ok(world.ada.get("/v1/matches?status=waiting"))["items"])
    stir(world.bea, world.beas, match, sign_all=True)
    world.ada.do("stir", match, entropy="unsigned")
    admin(world.service, "ban", world.bea.id, "--reason", "abuse")
    eventually(lambda: ok(world.ada.get(cup))["status"] == "finished")
    assert verify("--all", world.node.url)[0] == verify(world.node.url + cup)[0] == 0


@pytest.mark.parametrize(
    ("registered", "retired", "in_play", "fault"),
    [
        (9, None, True, None),
        (10, None, True, "registered after its end"),
        (0, 6, True, None),
        (0, 5, True, "retired before its start"),
        (0, 5, False, None),
        (None, None, False, "lacks that key"),
    ],
)
def test_a_key_counts_between_its_places_in_the_log(registered, retired, in_play, fault):
    key = Key().hex

    def placed(log_size):
        return {} if log_size is None else {key: Place(1, "hash", "", log_size)}

    ring = replace(empty_keyring("ada"), registered=placed(registered), retired=placed(retired))
    history, uses = History(key="", keyrings={"ada": ring}), [KeyUse("ada", key, "hash", in_play)]
    found = list(key_faults(history, Logged(5, None), Logged(9, None), uses))
    assert [fault in each for each in found] == [True] * bool(fault)
