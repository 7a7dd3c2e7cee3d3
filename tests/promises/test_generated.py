"""The clients that docs/clients.md generates build cleanly, are typed, and play."""

import importlib
import json
import re
import sys
from datetime import datetime

import attrs
import pytest

from podium.audit import verify
from tests.support.clients import BOT, ME, ok, play
from tests.support.docs import blocks
from tests.support.following import files_of, run, save
from tests.support.service import ROOT

pytestmark = pytest.mark.slow

PAGE = "docs/clients.md"


def commands(word):
    [block] = [block for block in blocks(PAGE, "sh") if word in block]
    return block


@pytest.fixture(scope="module")
def folder(node, tmp_path_factory):
    """Holds the Python client. With --fail-on-warning, generating it is a test too."""
    folder = tmp_path_factory.mktemp("python-client")
    run(commands("--fail-on-warning"), folder, node)
    sys.path.insert(0, str(folder))
    yield folder
    sys.path.remove(str(folder))


@pytest.fixture
def fetch(folder, node, ada):
    """Calls an operation, and checks that the client's models hold all of the reply."""
    client = importlib.import_module("podium_client").AuthenticatedClient(node.url, ada.token)

    def fetch(operation, *arguments, **parameters):
        module = importlib.import_module(f"podium_client.api.{operation}")
        reply = module.sync_detailed(*arguments, client=client, **parameters)
        assert_typed(reply.parsed)
        assert same_times(reply.parsed.to_dict()) == same_times(json.loads(reply.content))
        return reply.parsed

    with client.set_httpx_client(ada.via(node)):
        yield fetch


def assert_typed(value):
    """A model that fails to parse is left as a dict, and an unknown field is put aside."""
    assert not isinstance(value, dict), value
    if isinstance(value, list):
        for item in value:
            assert_typed(item)
    elif attrs.has(type(value)):
        fields = attrs.asdict(value, recurse=False)
        assert not (fields.pop("additional_properties", None) and fields), value
        assert_typed(list(fields.values()))


def same_times(value):
    def written_alike(time):
        return datetime.fromisoformat(time[0]).isoformat()

    text = json.dumps(value, sort_keys=True)
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)", written_alike, text)


def test_the_python_client_is_typed_by_game_and_plays_a_match(folder, node):
    save(files_of(PAGE, "python"), folder, node)
    # Strict mypy fails on a `type: ignore` that has no error to hide.
    assert "# type: ignore[attr-defined]" in (folder / "play.py").read_text()
    assert re.search(r"^Success.*\ncompleted \d+$", run(commands("mypy"), folder), re.MULTILINE)


@pytest.mark.parametrize(
    ("game", "options", "rival", "view"),
    [
        ("formula-elf", {"level": "advanced"}, BOT, "ElfView"),
        ("florence", {}, BOT, "FlorenceView"),
        ("cfr", {"laps": 1, "track": "monaco"}, {"type": "historical"}, "CfrView"),
    ],
)
def test_the_python_client_reads_real_replies(fetch, ada, game, options, rival, view):
    match = ada.create(game, [ME, rival], options=options)
    play(match, [ada], actions=20)
    ada.ask("resign", match)
    last = ada.await_end(match)
    for seq in range(2, last["seq"] + 1, 3):
        assert type(fetch("replays.get_match", match["id"], at=seq).state).__name__ == view
    assert len(fetch("replays.list_events", match["id"]).items) == last["seq"]
    assert fetch("replays.list_matches", player=ada.id, min_position=last["position"]).items
    assert fetch("games.get_game", game).id == game
    assert fetch("audit.audit_match", match["id"]).ok
    # Reading an export into the models and writing it out again keeps every hash whole.
    assert verify(fetch("audit.export_match", match["id"]).to_dict()).ok

    terms = {"game": game, "entrants": [ME, {"type": "open"}], "options": options}
    championship = ok(ada.post("/v1/championships", json=terms), 201)
    rounds = fetch("championships.get_championship", championship["id"]).rounds
    assert type(rounds[0].options).__name__ == f"Full{view.removesuffix('View')}Options"
    ok(ada.post(f"/v1/championships/{championship['id']}/abort"))
    assert verify(fetch("championships.export_championship", championship["id"]).to_dict()).ok


def test_the_python_client_reads_players_cards_and_problems(fetch, ada):
    assert fetch("players.get_me").name == ada.name
    assert fetch("accounts.list_tokens").items[0].current
    site = fetch("collecting.list_sites").features[0]
    lon, lat = site.geometry.coordinates
    visit = importlib.import_module("podium_client.models").NewCheckIn(site.id, lat, lon, 5)
    assert fetch("collecting.check_in", body=visit).granted
    assert fetch("collecting.get_collection", ada.id).items
    assert verify(fetch("audit.export_collection", ada.id).to_dict()).cards
    assert fetch("replays.get_match", "nothing").code == "not_found"


@pytest.mark.skipif(not (ROOT / "node_modules").is_dir(), reason="needs `npm ci`")
def test_the_typescript_client_is_typed_by_game_and_plays_a_match(node, tmp_path):
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    said = run(commands("npx openapi-typescript"), tmp_path, node)
    banner, done = said.splitlines()
    assert "openapi-typescript" in banner
    assert "podium.ts" in done
    save(files_of(PAGE, "ts"), tmp_path, node)
    # The compiler fails on this comment if the next line has no error.
    assert "// @ts-expect-error" in (tmp_path / "play.mts").read_text()
    assert re.fullmatch(r"completed \d+\n", run(commands("npx tsc"), tmp_path))
