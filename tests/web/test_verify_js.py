"""The JavaScript verifier, run by Node on honest and forged exports."""

import json
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

from podium.domain.audit import verify_export
from podium.domain.ledger.instants import later
from podium.domain.log.notes import Signer
from podium.domain.matches.commands import Resign, Stir
from tests.support.exports import GAMES, find_event, honest, parsed, rehash, sign
from tests.support.log import SIGNER, proof_of
from tests.support.signed_table import NOW, SignedTable, honest_signed
from tests.support.witnesses import COSIGNERS, cosigned, submission

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")

KEPT = sorted((Path(__file__).parents[1] / "exports").glob("*.json"))
RUNNER = """
import { json } from "node:stream/consumers";
import { verifyExport } from "./verify.mjs";
const { files, key, ...others } = await json(process.stdin);
const refused = (error) => ({ error: error.message });
const options = { key: key ?? undefined, ...others };
const verdicts = files.map((file) => verifyExport(file, options).catch(refused));
console.log(JSON.stringify(await Promise.all(verdicts)));
"""
DRAWS = {
    "elf.lined_up": lambda event: event["order"].reverse(),
    "elf.dice_rolled": lambda event: event["faces"].append(0),
    "florence.drew": lambda event: event.update(card="mona-lisa"),
    "florence.began": lambda event: event.update(seat=1 - event["seat"]),
    "cfr.driver_seated": lambda event: event["historical"].update(driver="nobody"),
    "cfr.bid_paid": lambda event: event.update(die=0),
    "cfr.tie_rolled": lambda event: event.update(dice=[0, 0]),
    "cfr.tactic_rolled": lambda event: event.update(dice=[0, 0]),
    "cfr.rolled": lambda event: event.update(dice=[0, 0]),
}
EXPORT_OF = {"elf": "race", "florence": "duel", "cfr": "grand_prix"}


@pytest.fixture
def check(tmp_path):
    (tmp_path / "verify.mjs").write_bytes((files("podium") / "web/verify.js").read_bytes())
    (tmp_path / "run.mjs").write_text(RUNNER)

    def check(*documents, key=SIGNER.key.text, **options):
        request = json.dumps({"files": documents, "key": key, **options}).encode()
        command = ["node", tmp_path / "run.mjs"]
        return json.loads(subprocess.check_output(command, input=request))

    return check


def names(findings):
    return [finding["name"] for finding in findings]


def blamed(verdicts):
    return [v["failure"] and (v["failure"]["check"], v["failure"]["seq"]) for v in verdicts]


def test_honest_exports_pass_and_the_rules_are_said_to_be_unchecked(check):
    race, duel, collection = check(honest("race"), honest("duel"), honest("collection"))
    assert [race["ok"], duel["ok"], collection["ok"]] == [True] * 3
    assert names(race["checked"]) == ["chain", "seed", "content", "draws", "summary", "proof"]
    assert names(race["notChecked"]) == names(collection["notChecked"]) == ["rules"]
    assert names(duel["notChecked"]) == ["rules", "pools"]


def test_it_finds_every_draw_that_the_rules_made(check):
    documents = [json.loads(path.read_bytes()) for path in KEPT]
    documents += map(honest, EXPORT_OF.values())
    for document, verdict in zip(documents, check(*documents, key=None), strict=True):
        assert verdict["ok"], verdict["failure"]
        if outcome := verify_export(document, GAMES).match:
            [draws] = [found for found in verdict["checked"] if found["name"] == "draws"]
            assert draws["detail"].startswith(f"All {outcome.draws} draws")


def test_a_changed_draw_fails_by_the_chain_or_else_by_the_seed(check):
    forged, due = [], []
    for event_type, edit in DRAWS.items():
        document = honest(EXPORT_OF[event_type.partition(".")[0]])
        seq, event = find_event(document, event_type)
        edit(event)
        forged += [parsed(document), rehash(document)]
        due += [("chain", seq), ("draws", seq)]
    assert blamed(check(*forged)) == due


def test_other_forgeries_fail_at_their_entry(check):
    last = len(honest("race")["entries"])
    edits = [
        (lambda file: file["entries"].pop(8), ("chain", 9)),
        (lambda file: file["entries"].pop(), ("complete", last)),
        (lambda file: file.update(seed="00" * 32), ("seed", 1)),
        (lambda file: next(iter(file["content"].values())).update(vroom=9), ("content", 1)),
        (lambda file: file["match"]["result"]["podium"].reverse(), ("summary", last)),
        (lambda file: file["proof"]["hashes"].reverse(), ("proof", last)),
        (lambda file: file["proof"]["hashes"].append("0" * 64), ("proof", last)),
        (lambda file: file["proof"].update(index=4), ("proof", last)),
        (lambda file: file["proof"].update(size=12), ("proof", last)),
        (lambda file: file.update(proof=None), ("proof", last)),
        (lambda file: sign(file, Signer(SIGNER.key.name, bytes(32))), ("proof", last)),
        (lambda file: file.update(entries=[None]), ("format", None)),
    ]
    forged = [honest("race") for _ in edits]
    for document, (edit, _) in zip(forged, edits, strict=True):
        edit(document)
    assert blamed(check(*forged)) == [due for _, due in edits]


def test_a_match_that_was_played_cannot_pass_as_aborted_to_need_no_proof(check):
    played, never_started = honest("race"), honest("race")
    for document in (played, never_started):
        document["entries"][-1]["events"][-1]["status"] = "aborted"
    never_started["entries"][1:-1] = []
    never_started["entries"][-1] |= {"seq": 2, "events": played["entries"][-1]["events"][-1:]}
    forged = [rehash(document) | {"proof": None} for document in (played, never_started)]
    assert blamed(check(*forged)) == [("complete", len(played["entries"])), ("complete", 2)]


def test_a_root_that_the_key_did_not_sign_fails(check):
    document = honest("collection")
    signature = honest("race")["proof"]["checkpoint"].rpartition("\n\n")[2]
    text = document["proof"]["checkpoint"].rpartition("\n\n")[0]
    document["proof"]["checkpoint"] = f"{text}\n\n{signature}"
    assert "did not sign" in check(document)[0]["failure"]["reason"]


def test_a_proof_holds_at_every_place_of_a_small_log(check):
    document = honest("collection")
    leaf = f"granted player:creator 3 {document['entries'][-1]['hash']}"
    places = [(before, after) for before in range(7) for after in range(7 - before)]
    placed = [document | {"proof": parsed(proof_of(leaf, SIGNER, *place))} for place in places]
    assert blamed(check(*placed)) == [None] * len(places)


def test_without_a_pinned_key_it_says_what_is_left_open(check):
    signed, bare, other = check(honest("race"), honest("race") | {"proof": None}, [], key=None)
    assert names(signed["notChecked"]) == ["rules", "key"]
    assert names(bare["notChecked"]) == ["rules", "proof"]
    assert other == {"error": "This is not an export of Podium."}


def test_signatures_are_held_to_their_commands_keys_and_places(check):
    def unsign(file):
        del file["entries"][6]["command"]["signature"]

    def repeat(file):
        file["entries"][3] = file["entries"][2] | {"salt": "1" * 32}
        file["entries"][4:] = [file["entries"][-1] | {"events": file["entries"][-1]["events"][-1:]}]
        file["entries"][-1]["events"][0] |= {"status": "aborted", "result": None}
        file["match"]["result"] = None

    def shift_a_signature(file):
        one, other = (file["entries"][n]["command"]["signature"].split(".") for n in (5, 6))
        file["entries"][5]["command"]["signature"] = ".".join([*one[:2], other[2]])

    edits = [
        (lambda file: None, None),
        (unsign, ("signatures", 7)),
        (repeat, ("signatures", 4)),
        (shift_a_signature, ("signatures", 6)),
        (lambda file: file["entries"][5]["command"]["action"].update(type="x"), ("signatures", 6)),
        (lambda file: file["entries"][4].update(salt="f" * 32), ("signatures", 6)),
        (lambda file: file["keys"].pop(), ("signatures", 4)),
        (lambda file: file["keys"][0]["entry"].update(actor="bea"), ("signatures", 1)),
        (lambda file: file["keys"][0].update(proof=None), ("proof", 1)),
        (lambda file: file["keys"][0].update(proof=file["keys"][1]["proof"]), ("proof", 1)),
    ]
    forged = [honest_signed() for _ in edits]
    for document, (edit, _) in zip(forged, edits, strict=True):
        edit(document)
    verdicts = check(*map(rehash, forged))
    assert blamed(verdicts) == [due for _, due in edits]
    assert {"signatures", "deal"} <= set(names(verdicts[0]["checked"]))


def test_a_deal_waits_for_one_stir_from_each_person_or_for_its_time(check):
    table = SignedTable()
    table.submit("ada", Stir(entropy="mine"))
    table.now = later(NOW, 10)
    table.start()
    table.submit("ada", Resign(0))
    late, early, by_the_engine = (table.export() for _ in range(3))
    early["entries"][3]["at"] = later(NOW, 9)
    by_the_engine["entries"][2]["actor"] = "engine"
    verdicts = check(late, rehash(early), rehash(by_the_engine))
    assert blamed(verdicts) == [None, ("deal", 4), ("deal", 3)]
    assert "deal" in names(verdicts[0]["notChecked"])


def test_it_demands_a_quorum_of_true_cosignatures(check):
    a, b, _ = COSIGNERS
    document, other = honest("collection"), submission("abc").note
    note, keys = document["proof"]["checkpoint"], [each.key.text for each in COSIGNERS]
    borrowed = cosigned(note, a) + cosigned(other, b).removeprefix(other)
    notes = cosigned(note, a, b), cosigned(note, a, a), borrowed
    documents = [document | {"proof": document["proof"] | {"checkpoint": each}} for each in notes]
    lacking = ("witnesses", None)
    assert blamed(check(*documents, witnesses=keys, quorum=2)) == [None, lacking, lacking]
    bare = document | {"proof": None}
    assert blamed(check(documents[0], bare, witnesses=keys, key=None)) == [lacking] * 2
    assert "over half" in check(document, witnesses=keys, quorum=1)[0]["error"]
