import json

import pytest

from podium.domain.audit.content import load_pinned
from podium.domain.games.formula_elf.track import TRACK
from podium.domain.ledger.canonical import digest
from podium.domain.ledger.content_text import check_text
from podium.domain.refusals import BadContent
from tests.support.collecting import podium, saved
from tests.support.service import ROOT

SEEDS = sorted((ROOT / "podium/seeds").glob("*/*/*.json"))
ONE_OF_EACH_KIND = {f"{path.parts[-3]} {path.parts[-2]}": path for path in SEEDS}


def test_every_seed_keeps_the_rule():
    for path in SEEDS:
        check_text(json.loads(path.read_bytes()))


@pytest.mark.parametrize("kind", ONE_OF_EACH_KIND)
def test_no_kind_of_content_is_added_with_an_escape_in_a_name(tmp_path, kind):
    text = json.dumps(json.loads(ONE_OF_EACH_KIND[kind].read_bytes()))
    document = json.loads(text.replace('"name": "', '"name": "\\u001b', 1))
    result = podium("content", "add", saved(tmp_path, document), "--check")
    assert result.exit_code == 1
    assert "control character" in result.output
    assert "\x1b" not in result.output


@pytest.mark.parametrize(
    "name", ["a\0", "a\nb", "a\u202eb", "a\u2028", "a\x9b", " ", "\u200b\u3164"]
)
def test_a_refusal_says_where_the_name_is(name):
    with pytest.raises(BadContent, match=r"`\$.corners\[1\].name`"):
        check_text({"corners": [{"name": "Tabac"}, {"name": name}]})


def test_any_script_may_name_a_thing_and_only_prose_has_lines():
    check_text({"name": "鈴鹿 São می\u200cروم 🏎\ufe0f", "about": "One.\r\n\tTwo."})
    with pytest.raises(BadContent, match=r"U\+001B .* `\$.about`"):
        check_text({"about": "\x1b[2J"})


def test_an_audit_loads_pinned_content_whatever_its_name():
    document = json.loads(ONE_OF_EACH_KIND["formula-elf track"].read_bytes()) | {"name": "\x1b\0"}
    pinned = digest(document)
    assert load_pinned({pinned: document}, pinned, TRACK, seq=1).id == document["id"]


def test_a_simulation_refuses_what_could_not_be_added(tmp_path):
    document = json.loads(ONE_OF_EACH_KIND["formula-elf track"].read_bytes()) | {"name": "\x1b"}
    result = podium("simulate", "formula-elf", "--content", saved(tmp_path, document))
    assert (result.exit_code, "control character" in result.output) == (1, True)
