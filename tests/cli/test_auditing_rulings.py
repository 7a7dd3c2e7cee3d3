"""An operator makes every kind of ruling, and outsiders audit the server."""

import copy
import json
from functools import partial
from types import SimpleNamespace

import msgspec
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from podium.cli import main
from podium.client.server_audit import revoked_cards
from podium.client.server_audit.history import ProvedRuling
from podium.domain.audit import verify_export
from podium.domain.ledger.instants import later
from podium.system.installed import installed_games
from tests.support.clients import ok, play
from tests.support.collecting import podium
from tests.support.moderation import admin
from tests.support.public_log import check_in_somewhere, finished, key_of, meddle, started, undoing
from tests.support.service import Service

pytestmark = pytest.mark.slow

CHEATING = ("--reason", "cheating")


def audit(url, *options):
    done = CliRunner().invoke(main, ["verify", "--all", url, "--json", *map(str, options)])
    return json.loads(done.stdout)


def reasons(verdict):
    return " ".join(fault["reason"] for fault in verdict["failures"])


def export_of(client, match):
    return ok(client.get(f"/v1/matches/{match['id']}/export"))


def cited_grants(export):
    [start] = [each for each in export["entries"] if each["command"]["type"] == "start"]
    return [grant["seq"] for grant in start["command"]["facts"]["pools"][0]["grants"]]


@pytest.fixture(scope="module")
def world(servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ruled")
    service = Service(servers, folder, checkin_max_speed=1e9, games="")
    try:
        node = service.start_node()
        ada, bea, cy = (node.register() for _ in range(3))
        check_in_somewhere(ada)
        voided, earlier = (started(ada, rival, "florence", rated=True) for rival in (bea, cy))
        play(voided, [ada, bea])
        assert audit(node.url, "--state-dir", folder / "audits")["ok"]
        admin(service, "revoke-cards", ada.id, *CHEATING)
        play(earlier, [ada, cy])
        bare = finished(ada, bea, "florence")
        check_in_somewhere(ada, site=1)
        after = finished(ada, bea, "florence")
        admin(service, "void", voided["id"], *CHEATING)
        admin(service, "ban", cy.id, *CHEATING)
        exports = [export_of(ada, match) for match in (earlier, bare, after)]
        yield SimpleNamespace(
            service=service, url=node.url, ada=ada, voided=voided, exports=exports, folder=folder
        )
    finally:
        service.close()


def test_revoked_cards_leave_later_pools_only(world):
    assert list(map(cited_grants, world.exports)) == [[1], [], [2]]
    assert [each["format"][-1] for each in world.exports] == ["1", "1", "2"]
    for export in world.exports:
        assert verify_export(export, installed_games(), key_of(world.ada)).ok
    cards = ok(world.ada.get(f"/v1/players/{world.ada.id}/collection?limit=1000"))["items"]
    marks = {(card["seq"], card["revoked"], card["playable"]) for card in cards}
    assert marks == {(None, False, True), (1, True, False), (2, False, True)}


@pytest.mark.parametrize(
    ("forge", "check"),
    [
        (lambda revocations: revocations.clear(), "pools"),
        (lambda revocations: revocations.update(nobody={}), "pools"),
        (lambda revocations: next(iter(revocations.values()))["entry"].update(actor="x"), "pools"),
        (lambda revocations: next(iter(revocations.values()))["proof"].update(index=9), "proof"),
    ],
)
def test_a_pool_with_a_gap_needs_a_signed_revocation(world, forge, check):
    export = copy.deepcopy(world.exports[-1])
    forge(export["revocations"])
    assert verify_export(export, installed_games()).failure.check == check


def test_an_audit_applies_the_rulings_and_names_them(world):
    resumed = audit(world.url, "--state-dir", world.folder / "audits")
    assert resumed["ok"], resumed
    assert resumed["previous_size"]
    said = CliRunner().invoke(main, ["verify", "--all", world.url])
    assert said.exit_code == 0, said.output
    for words in (f"{world.voided['id']} is void: cheating", "off the charts", "are revoked"):
        assert words in said.stdout
    podiums = f"/v1/players/{world.ada.id}/podiums"
    assert ["void" in each for each in ok(world.ada.get(podiums))["items"]][-1]
    assert ["void" in each for each in ok(world.ada.get(f"{podiums}?charted=true"))["items"]] == [
        False
    ]


def test_the_released_verifier_never_cries_forgery(world, release, tmp_path):
    for export, status in zip(world.exports, (0, 0, 2), strict=True):
        (file := tmp_path / "export.json").write_text(json.dumps(export))
        assert release.podium("verify", file).returncode == status
    done = release.podium("verify", "--all", world.url)
    assert done.returncode == 2, done.stdout


def test_a_ruling_that_is_changed_or_taken_back_is_caught(world, tmp_path):
    service, player = world.service, world.ada.id
    with undoing(service):
        admin(service, "ban", player, *CHEATING)
        assert audit(world.url, "--state-dir", tmp_path)["ok"]
        reworded = "update entries set body = replace(body, 'cheating', 'spam')"
        meddle(service.database_url, f"{reworded} where stream = 'rulings'")
        assert "Its hash does not follow" in reasons(audit(world.url))
    assert "The log of records had 5 leaves" in reasons(audit(world.url, "--state-dir", tmp_path))


def test_a_pool_that_keeps_revoked_cards_is_caught(world):
    fine = audit(world.url)["rulings"]
    [ruled] = [each for each in fine if each["ruling"]["type"] == "ruling.cards_revoked"]
    history = SimpleNamespace(rulings=[msgspec.convert(ruled, ProvedRuling)])
    late = revoked_cards.PoolsAtStart(later(ruled["at"], 61), {world.ada.id: 1})

    def faults(index, pools, cited):
        start = SimpleNamespace(index=index)
        return list(revoked_cards.revocation_faults(history, start, pools, cited))

    assert faults(ruled["log_size"], late, {})
    assert not faults(ruled["log_size"] - 1, late, {})
    assert not faults(ruled["log_size"], replace(late, at=ruled["at"]), {})
    assert faults(ruled["log_size"] - 1, late, {ruled["seq"]: ruled["hash"]})


def test_a_backup_from_before_a_ruling_stops_the_log_of_records(world, servers, tmp_path):
    backup, data = tmp_path / "backup", world.service.settings["data_dir"]
    assert podium("backup", backup, service=world.service).exit_code == 0
    admin(world.service, "ban", world.ada.id, *CHEATING)
    world.ada.get("/v1/log/checkpoint?log=records").raise_for_status()
    restored = Service(servers, tmp_path, data_dir=data, games="")
    try:
        run = partial(podium, service=restored)
        assert "a head of 5 records has been signed" in run("restore", backup).output
        assert run("log", "status").exit_code == 1
        assert "Records  4, of which 4" in run("log", "start-new", "--yes").stdout
    finally:
        restored.close()
