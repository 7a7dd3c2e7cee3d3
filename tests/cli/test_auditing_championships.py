"""An operator hides a championship or writes it again, and the second log tells."""

import json

import pytest
from click.testing import CliRunner

from podium.cli import main
from tests.support.championships import await_end, enter, match_of, path_of
from tests.support.clients import BOT, ME, ok
from tests.support.public_log import meddle, undoing

pytestmark = pytest.mark.slow


def reasons(url):
    found = json.loads(CliRunner().invoke(main, ["verify", "--all", url, "--json"]).stdout)
    assert found["unfinished"] is None
    return [fault["reason"] for fault in found["failures"]]


def test_a_championship_cannot_be_hidden_or_written_again(service):
    node = service.start_node()
    ada = node.register()
    cup = enter(ada, "florence", [ME, BOT], rounds=[{}], ready_seconds=60)
    match = match_of(ada, cup, 0)
    # A match that waits for its deal is not in the log yet, and that is no fault.
    assert reasons(node.url) == []
    with undoing(service):
        meddle(service.database_url, f"delete from entries where stream = 'match:{match['id']}'")
        assert "cannot be shown" in reasons(node.url)[-1]
    ada.do("stir", match, entropy="mine")
    ada.do("resign", match)
    ended = await_end(ada, cup)
    stream = f"championship:{cup['id']}"
    first = ok(ada.get(path_of(cup, "export")))["entries"][0]["hash"]
    leaves = [f"opened {stream} 1 {first}", f"closed {stream} {ended['seq']} {ended['hash']}"]
    assert ok(ada.get("/v1/log/leaves?log=records"))["items"] == leaves
    service.sql("update record_state set position = 0")
    assert ok(ada.get("/v1/log/leaves?log=records"))["items"] == leaves
    assert reasons(node.url) == []

    last = f"stream = '{stream}' and seq = {ended['seq']}"
    before = f"(select hash from entries where stream = '{stream}' and seq = {ended['seq'] - 1})"
    salt = f"""'"salt":"[0-9a-f]+"', '"salt":"{"0" * 32}"'"""
    written_again = (
        f"update entries set body = regexp_replace(body, {salt}) where {last};"
        f"update entries set hash = sha256({before} || convert_to(body, 'UTF8')) where {last};"
        f"update championships set state = replace(state, '{ended['hash']}',"
        f" (select encode(hash, 'hex') from entries where {last}))"
    )
    unlisted = "delete from championships"
    for statements, reason in {
        unlisted: "vanished from the list",
        f"{unlisted}; delete from entries where stream = '{stream}'": "vanished from the server",
        written_again: "does not have the start and the end",
    }.items():
        with undoing(service):
            meddle(service.database_url, statements)
            [found] = reasons(node.url)
            assert reason in found
