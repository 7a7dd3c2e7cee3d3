"""The past of a match, long replies and their caching, and the bulk export's lines."""

import gzip
import json

import pytest
from click.testing import CliRunner

from podium import audit
from podium.cli import main
from podium.services.proofs.exports import cited_grants
from tests.support.accounts import unique
from tests.support.clients import BOT, ok
from tests.support.public_log import check_in_somewhere, finished, key_of, started


def raw(client, path, coding="gzip"):
    with client.stream("GET", path, headers={"accept-encoding": coding}) as reply:
        return reply.headers, b"".join(reply.iter_raw())


def status_if_held(client, path, headers):
    return client.get(path, headers={"if-none-match": headers["etag"]}).status_code


@pytest.fixture(scope="module")
def race(node):
    watcher = node.register()
    match = watcher.await_end(watcher.create("formula-elf", [BOT] * 3, options={"laps": 1}))
    assert match["seq"] > 80
    return match


def test_every_moment_is_the_one_that_a_replay_from_the_start_gives(stranger, race):
    path = f"/v1/matches/{race['id']}"
    with stranger.listen(f"{path}/stream", params={"after": 0}) as messages:
        replayed = [next(messages).data["match"] for _ in range(50)]
    for view in reversed(replayed):
        assert ok(stranger.get(path, params={"at": view["seq"]})) == view
    with stranger.listen(f"{path}/stream", params={"after": 32}) as messages:
        assert next(messages).data["match"] == replayed[32]


@pytest.mark.parametrize("part", ["events", "export"])
def test_a_finished_match_is_gzipped_on_request_and_cached(stranger, race, part, tmp_path):
    path = f"/v1/matches/{race['id']}/{part}"
    headers, packed = raw(stranger, path)
    for coding in ("identity", "br, gzip;q=0.0"):
        assert raw(stranger, path, coding)[1] == gzip.decompress(packed)
    (tmp_path / "saved").write_bytes(packed)
    whole = audit.read_export(tmp_path / "saved")
    entries = whole.get("items") or whole["entries"]
    assert [entry["seq"] for entry in entries] == list(range(1, race["seq"] + 1))
    assert headers["cache-control"].startswith("public")
    assert "Accept-Encoding" in headers["vary"]
    assert status_if_held(stranger, path, headers) == 304


def test_no_cache_keeps_a_secret_a_name_or_an_old_proof(node, ada, bea):
    match = started(ada, bea, "florence")
    events, export = (f"/v1/matches/{match['id']}/{part}" for part in ("events", "export"))
    running = ada.get(events).headers
    assert running["cache-control"] == "private, no-cache"
    assert [status_if_held(who, events, running) for who in (ada, bea)] == [304, 200]
    bea.do("resign", match)
    assert status_if_held(ada, events, running) == 200

    told, proved = ada.get(f"{events}?text=true").headers, ada.get(export).headers
    assert told["cache-control"] == "private, no-cache"
    assert status_if_held(ada, f"{events}?text=true", told) == 304
    ok(bea.patch("/v1/me", json={"name": unique()}))
    assert status_if_held(ada, f"{events}?text=true", told) == 200
    ok(ada.get(f"/v1/matches/{finished(ada, bea)['id']}/export"))
    assert status_if_held(ada, export, proved) == 200


def test_the_bulk_export_resumes_and_sends_content_once(ada, bea, tmp_path):
    check_in_somewhere(ada)
    ends = [ada.match(finished(ada, bea, "florence")) for _ in range(3)]
    path, file = f"/v1/export/matches?player={ada.id}", tmp_path / "matches.ndjson"
    plain, once = ada.get(path).content, ada.get(f"{path}&content=once").content
    lines = once.splitlines(keepends=True)
    assert [json.loads(line)["position"] for line in lines] == [end["position"] for end in ends]
    assert len(once) < len(plain) / 2
    rest = ada.get(f"{path}&content=once&after={ends[0]['position']}").content
    packed = raw(ada, f"{path}&content=once")[1]
    for saved in (plain, once, lines[0] + rest, packed, once.decode().encode("utf-16")):
        file.write_bytes(saved)
        assert list(audit.read_exports(file)) == [json.loads(line) for line in plain.splitlines()]
    [start] = [e for e in json.loads(lines[0])["export"]["entries"] if "facts" in e["command"]]
    assert [(g.stream, g.seq) for g in cited_grants(start["command"]["facts"])] == [
        (f"player:{ada.id}", 1)
    ]

    def verify(saved, *options):
        file.write_bytes(saved)
        arguments = ["verify", str(file), "--key", key_of(ada).text, *options]
        result = CliRunner().invoke(main, arguments)
        return result.exit_code, result.output

    problem = b'{"status": 503, "code": "cut_short"}\n'
    resume = f"after={ends[0]['position']}"
    for saved, options, code, said in (
        (once, ["--each"], 0, "3 exports verified"),
        (lines[0], [], 0, "Verified"),
        (lines[1], [], 2, "--each"),
        (once, [], 2, "--each"),
        (lines[0] + problem, ["--each"], 2, resume),
        (lines[0] + lines[1][:99], ["--each"], 2, resume),
        (lines[0] + lines[1].replace(b'"place":1', b'"place":2'), ["--each"], 1, "NOT VERIFIED"),
        (b"", ["--each"], 2, "no export"),
    ):
        exit_code, output = verify(saved, *options)
        assert (exit_code, said in output) == (code, True), output


def test_both_kinds_of_bulk_line_have_a_schema(stranger):
    replies = ok(stranger.get("/openapi.json"))["paths"]["/v1/export/matches"]["get"]["responses"]
    kinds = replies["200"]["content"]["application/x-ndjson"]["schema"]["anyOf"]
    assert [kind["$ref"].split("/")[-1] for kind in kinds] == ["MatchExport", "MatchLine"]


def test_a_collection_is_sent_as_a_long_reply(ada):
    check_in_somewhere(ada)
    _, packed = raw(ada, f"/v1/players/{ada.id}/collection/export")
    assert audit.verify(json.loads(gzip.decompress(packed))).log
