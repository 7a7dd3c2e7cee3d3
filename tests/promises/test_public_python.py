"""The public Python interface keeps its names and signatures. These lists may only grow."""

import inspect
import re
from operator import attrgetter

import msgspec
import pytest

from podium import audit, client, games, installed, testing
from podium.domain.log.notes import VerifierKey
from tests.support import pig
from tests.support.docs import blocks
from tests.support.service import ROOT

# A parameter or field that has a default ends in `=`. None stands for a name with no signature.
PROMISED = {
    games: {
        "BadContent": "detail",
        "BotSeat": "level=",
        "Box": None,
        "Chance": None,
        "Chance.below": "self bound",
        "ContentKind": "name schema prepare",
        "Edition": "* id name summary rules min_seats max_seats game schemas bots= describe"
        " content= content_ids= rated_options= check_lineup=",
        "ExplainedAction": "action label note= risk= effects=",
        "Game": None,
        "Game.initial": "self setup",
        "Game.start": "self state chance",
        "Game.decide": "self state seat action chance",
        "Game.withdraw": "self state seat chance",
        "Game.evolve": "self state event",
        "Game.to_act": "self state",
        "Game.legal_actions": "self state seat",
        "Game.default_action": "self state seat",
        "Game.standings": "self state",
        "Game.view": "self state seat",
        "Game.redact": "self event seat",
        "HistoricalSeat": "driver=",
        "Id": None,
        "IllegalAction": "rule detail",
        "Lineup": "options content seats",
        "Malformed": "detail",
        "MySeat": "",
        "NoFacts": "",
        "Placing": "seat place score",
        "Record": "",
        "Refusal": "code detail",
        "Result": "reason podium",
        "Schemas": "* options action event view",
        "Setup": "options content seats facts",
        "Table": "box seats seed",
        "Table.act": "self seat action entropy=",
        "Table.choices": "self seat",
        "Table.copy": "self",
        "Table.resign": "self seat",
        "Table.play_one": "self stand_in=",
        "Table.play_out": "self stand_in=",
        "Table.export": "self",
        "Tagged": "",
        "Turn": "setup seat view legal_actions luck",
        "choices": "edition turn",
        "pack_box": "edition library options=",
        "random_bot": "turn",
        "roll_die": "chance",
        "shuffled": "items chance",
    },
    installed: {
        "BadGame": None,
        "editions": "",
        "seeded_box": "edition options=",
        "table_from_export": "export at= * games=",
    },
    testing: {"FailedChecks": None, "check_game": "edition seeds= options= * other_process="},
    client: {
        **dict.fromkeys(["BadReply", "ClientError", "Forged", "Refused", "Unreachable"]),
        "Rewound": None,
        **dict.fromkeys(["ChampionshipView", "EntryView", "MatchSummary", "MatchView", "Update"]),
        "BotSeat": "level=",
        "Authorization": "url app redirect_uri state verifier",
        "Client": "url token= * patience= log_key= games=",
        "Client.play": "self match bot",
        "Client.play_all": "self bot accept=",
        "Client.register": "self name password= * bot=",
        "Client.sign_in": "self name password * scopes= label=",
        "Client.turn": "self match",
        "HistoricalSeat": "driver=",
        "InviteSeat": "player",
        "MySeat": "",
        "OpenSeat": "",
    },
    audit: {
        "Report": "ok stream checks failure= seq= hash= match= cards= leaves= log= not_proved="
        " championship=",
        "Unreadable": None,
        "read_export": "path",
        "read_exports": "path",
        "verify": "export * key= receipts= games=",
    },
}
SIGNATURES = [
    pytest.param(module, name, promised, id=name)
    for module, names in PROMISED.items()
    for name, promised in names.items()
    if promised is not None
]


def words_of(signature):
    words = []
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        optional = parameter.default is not parameter.empty or parameter.kind.name == "VAR_KEYWORD"
        words.append(parameter.name + "=" * optional)
    return words


@pytest.fixture
def table():
    return games.Table(games.pack_box(pig.EDITION, {}), [games.MySeat(), games.BotSeat()], 1)


@pytest.mark.parametrize("module", PROMISED, ids=lambda module: module.__name__)
def test_a_module_has_the_names_that_the_manual_gives(module):
    assert set(module.__all__) == {name for name in PROMISED[module] if "." not in name}
    page = "docs/python-client.md" if module is client else "docs/python.md"
    manual = (ROOT / page).read_text(encoding="utf-8")
    for name in module.__all__:
        assert hasattr(module, name)
        assert re.search(rf"`{name}[`(]", manual), name


@pytest.mark.parametrize(("module", "name", "promised"), SIGNATURES)
def test_a_signature_gains_only_optional_parameters(module, name, promised):
    words, kept = words_of(inspect.signature(attrgetter(name)(module))), promised.split()
    assert words[: len(kept)] == kept
    assert [word for word in words[len(kept) :] if not word.endswith(("=", "*"))] == []


def test_the_manual_lists_each_method_of_the_clients_areas():
    manual = (ROOT / "docs/python-client.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (.*)", manual.split("| area |")[1].split("\n\n")[0], re.M)
    listed = {area: set(re.findall(r"`(\w+)`", methods)) for area, methods in rows}
    with client.Client("http://127.0.0.1:8000") as made:
        areas = {name: area for name, area in vars(made).items() if name[0] != "_"}
    assert listed == {
        name: {method for method in dir(area) if method[0] != "_"} for name, area in areas.items()
    }


def test_a_game_needs_no_new_method():
    methods = {f"Game.{name}" for name in vars(games.Game) if not name.startswith("_")}
    assert methods <= PROMISED[games].keys()


def test_a_table_shows_how_things_stand(table):
    with pytest.raises(games.Refusal) as refusal:
        table.act(0, pig.PigBank())
    assert (refusal.value.code, refusal.value.detail[:4]) == ("illegal_action", "Roll")
    assert table.match.turn(0, table.luck).legal_actions() == [pig.PigRoll()]
    assert (table.match.state, table.match.over, table.match.result) == (pig.PigView(), False, None)
    assert table.play_out() == table.match.result
    assert table.match.over


def test_the_verifier_reads_a_file_and_tells_a_forgery_from_the_unreadable(table, tmp_path):
    table.play_out()
    path, known = tmp_path / "match.json", [pig.EDITION]
    path.write_text(msgspec.json.encode(table.export()).decode(), encoding="utf-16")
    export = audit.read_export(path)
    assert audit.verify(export, games=known, receipts=[(1, export["entries"][0]["hash"])]).ok
    assert audit.verify(export, games=known, receipts=[(1, "0" * 64)]).failure.check == "receipts"
    assert not audit.verify(export | {"seed": "0" * 64}, games=known).ok
    for unreadable in (lambda: audit.verify([]), lambda: audit.read_export(tmp_path / "none")):
        with pytest.raises(audit.Unreadable):
            unreadable()
    with pytest.raises(ValueError, match="verifier key"):
        audit.verify(export, key="no key")


def test_the_verifier_demands_a_proof_by_a_given_key(table):
    table.play_out()
    key = VerifierKey("some/log", bytes(range(32))).text
    assert audit.verify(table.export(), games=[pig.EDITION], key=key).failure.check == "proof"


def test_the_example_of_the_manual(capsys):
    [code], [printed] = (blocks("docs/python.md", language) for language in ("python", "text"))
    exec(code, {})
    assert capsys.readouterr().out == printed
