"""A service, its witnesses and a watcher, each in a process of its own."""

import json
import subprocess
import threading

import httpx
import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.client.server_audit import witnesses
from podium.domain.log.cosignatures import Cosigner, WitnessKey
from tests.support.clients import ok, refused
from tests.support.docs import run_page
from tests.support.public_log import finished, head_of, key_of, meddle, undoing
from tests.support.service import PODIUM, environment
from tests.support.waiting import eventually
from tests.support.witnesses import COSIGNERS, cosigned, mock_witness, witness_process

pytestmark = pytest.mark.slow

WITNESSED = "/v1/log/checkpoint?witnessed=true"


def verify(*arguments):
    result = CliRunner().invoke(main, ["verify", *map(str, arguments)])
    return result.exit_code, result.output


def export_path(match):
    return f"/v1/matches/{match['id']}/export"


def test_no_witness_cosigns_both_forks(service, release, tmp_path, monkeypatch):
    plain = service.start_node()
    ada, bea = plain.register(), plain.register()
    first = finished(ada, bea, "florence")
    before = ada.get(export_path(first))
    assert refused(ada.get(WITNESSED))[0] == 404

    with witness_process(tmp_path / "witness", key_of(ada).text) as witness:
        service.start_node(witnesses=witness.setting)
        demand = ("--witness", witness.key)
        eventually(lambda: ada.get(WITNESSED).is_success)
        after = ada.get(export_path(first), headers={"If-None-Match": before.headers["etag"]})
        assert after.status_code == 200
        file = tmp_path / "export.json"
        for reply, code in ((before, 1), (after, 0)):
            file.write_bytes(reply.content)
            assert verify(file, *demand)[0] == code
        assert release.podium("verify", file, "--key", key_of(ada).text).returncode == 0
        assert release.podium("verify", "--all", plain.url).returncode == 0

        url, note = f"{witness.url}/add-checkpoint", ada.get(WITNESSED).text
        stale = httpx.post(url, content=f"old 0\n\n{note}", trust_env=False)
        assert (stale.status_code, stale.text) == (409, "2\n")
        assert stale.headers["content-type"] == "text/x.tlog.size"
        assert httpx.post(url, content=b"x" * 70_000, trust_env=False).status_code == 413

        audits = ("--all", plain.url, "--state-dir", tmp_path / "audits")
        with undoing(service):
            finished(ada, bea, "florence")
            assert verify(*audits, *demand)[0] == 0
        forked = [finished(bea, ada, "florence") for _ in range(2)][-1]
        eventually(lambda: "another version of this log" in service.nodes[1].output())
        monkeypatch.setattr(witnesses, "PATIENCE_SECONDS", 0)
        code, said = verify("--all", plain.url, *demand)
        assert (code, "cosignatures for only 2 of its 6 leaves" in said) == (1, True), said
        assert verify(plain.url + export_path(forked), *demand)[0] == 1

    assert verify(*audits, "--follow", "--evidence", tmp_path / "evidence")[0] == 1
    [evidence] = (tmp_path / "evidence").iterdir()
    code, said = verify(evidence, "--key", key_of(ada).text)
    assert (code, "two versions of its first 4 leaves" in said) == (1, True), said


def test_witnesses_that_are_away_slow_or_lying_hold_nothing_up(service):
    steady, moody, absent = COSIGNERS
    asked, released, lying = (threading.Event() for _ in range(3))

    def honestly(cosigner, note):
        return 200, cosigned(note, cosigner).removeprefix(note)

    def moodily(submission):
        note = submission.note
        if submission.origin.endswith("/records"):
            return honestly(moody, note)
        asked.set()
        released.wait(60)
        if lying.is_set():
            return 200, cosigned(f"{note}\n\n", moody).removeprefix(f"{note}\n")
        return honestly(moody, note)

    def names_in(match):
        note = ok(ada.get(export_path(match)))["proof"]["checkpoint"]
        return [line.split()[1] for line in note.splitlines()[5:]]

    with mock_witness(absent, None) as closed_port:
        pass
    boaster, babbler = (Cosigner(f"liar.test/{n}", bytes([9 + n]) * 32) for n in range(2))
    with (
        mock_witness(steady, lambda each: honestly(steady, each.note)) as first,
        mock_witness(moody, moodily) as second,
        mock_witness(boaster, lambda _: (409, "999\n")) as third,
        mock_witness(babbler, lambda _: (200, "x" * 100_000)) as fourth,
    ):
        node = service.start_node(witnesses=",".join((first, second, third, fourth, closed_port)))
        ada, bea = node.register(), node.register()
        assert asked.wait(60)
        old = finished(ada, bea)
        assert moody.key.name not in names_in(old)
        released.set()
        eventually(lambda: sorted(names_in(old)) == [steady.key.name, moody.key.name], 60)

        lying.set()
        new = finished(ada, bea)
        eventually(lambda: names_in(new), 60)
        complaints = ("no cosignature by its key", "a longer log", "is over 65,536 bytes")
        eventually(lambda: all(each in node.output() for each in complaints), 60)
        assert (names_in(new), len(names_in(old))) == ([steady.key.name], 2)

        lying.clear()
        eventually(lambda: len(names_in(new)) == 2, 60)
        assert WitnessKey.parse(moody.key.text).line_in(ada.get(WITNESSED).text)
        kept = "select size from cosigned_checkpoints where key = $1"
        assert service.sql(kept, key_of(ada).text) == [(head_of(ada).size,)]


def test_a_watcher_follows_the_log_until_a_fault(service, tmp_path):
    node = service.start_node()
    ada, bea = node.register(), node.register()
    command = [*PODIUM, "verify", "--all", node.url, "--follow", "--interval", "1", "--json"]
    with subprocess.Popen(
        command, env=environment(), cwd=tmp_path, stdout=subprocess.PIPE
    ) as watch:
        try:
            reports = map(json.loads, watch.stdout)
            assert next(reports)["size"] == 0
            match = finished(ada, bea, "florence")
            assert next(each for each in reports if each["size"] == 2)["ok"]
            meddle(service.database_url, f"delete from match_list where id = '{match['id']}'")
            finished(ada, bea, "florence")
            assert (list(reports)[-1]["ok"], watch.wait(60)) == (False, 1)
        finally:
            watch.kill()
    [file] = tmp_path.glob("podium-evidence-*.json")
    assert json.loads(file.read_bytes())["export"]["match"]["id"] == match["id"]
    code, said = verify(file)
    assert (code, "holds no fork" in said) == (2, True)
    assert "PODIUM_WITNESSES=club.example/witness+" in run_page("docs/witnesses.md", service, node)
