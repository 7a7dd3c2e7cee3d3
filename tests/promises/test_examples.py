"""The example bots play every game."""

import json
import shlex
import shutil

import pytest

from tests.support.docs import blocks
from tests.support.following import run
from tests.support.service import ROOT

pytestmark = pytest.mark.slow

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
# With -I -S, Python can import nothing but its standard library.
BOTS = ["python -I -S examples/bot.py", pytest.param("node examples/bot.js", marks=needs_node)]


@pytest.mark.parametrize("name", ["bot.py", "bot.js"])
def test_a_bot_is_short(name):
    assert len((ROOT / "examples" / name).read_text().splitlines()) < 60


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(
    ("game", "options"),
    [("formula-elf", {"level": "advanced"}), ("florence", {}), ("cfr", {"laps": 1})],
)
def test_a_bot_plays_to_the_end_with_fresh_entropy(node, stranger, bot, game, options):
    said = json.loads(run(f"{bot} {node.url} {game} {shlex.quote(json.dumps(options))}", ROOT))
    match = stranger.match({"id": said["match"]})
    assert (match["game"], match["result"]) == (game, said["result"])
    assert match["result"]["reason"] == "completed"
    assert match["options"].items() >= options.items()
    sent = [each["entropy"] for each in stranger.events(match) if each["actor"] != "engine"]
    assert len(set(sent)) == len(sent) > 2


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_passes_on_a_refusal(node, bot):
    said = run(f"{bot} {node.url} chess || echo exit $?", ROOT)
    assert said.startswith("There is no such game. Choose from: ")
    assert said.endswith("\nexit 1\n")


@needs_node
def test_the_commands_of_the_manual(node):
    [commands] = [block for block in blocks("docs/clients.md", "sh") if "examples/" in block]
    assert run(commands, ROOT, node).count("completed") == 2
