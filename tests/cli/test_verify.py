import gzip
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.client import exports, files
from podium.domain.log.notes import Signer
from tests.support.exports import find_event, honest, rehash, sign
from tests.support.log import SIGNER

RACE = json.dumps(honest("race"), ensure_ascii=False)
PRETTY = json.dumps(honest("race"), indent=2, ensure_ascii=False)


@pytest.fixture
def run(tmp_path):
    def run(command, content, *options):
        path = tmp_path / "export.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return CliRunner().invoke(main, [command, str(path), *options], catch_exceptions=False)

    return run


def keys_reversed(text):
    return json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs))))


def test_the_report_tells_the_checks_the_podium_and_what_is_not_proved(run):
    result = run("verify", RACE.encode())
    winner = honest("race")["match"]["result"]["podium"][0]
    assert result.exit_code == 0
    assert "ok     rules" in result.stdout
    assert f"1. seat {winner['seat']}, " in result.stdout
    assert "does not show who signed" in result.stdout.partition("Not proved")[2]


def test_a_collection_s_report_lists_its_cards(run):
    assert "florence/beatrice, by entry 1" in run("verify", honest("collection")).stdout


def test_a_forgery_exits_1_and_names_its_entry(run):
    document = honest("race")
    seq, rolled = find_event(document, "elf.dice_rolled")
    rolled["faces"][0] = 7
    result = run("verify", rehash(document))
    assert result.exit_code == 1
    assert f"NOT VERIFIED at entry {seq}: " in result.stdout
    assert "Podium" not in result.stdout
    result = run("verify", document, "--json")
    assert (result.exit_code, json.loads(result.stdout)["failure"]["seq"]) == (1, seq)


RESAVED = {
    "pretty": PRETTY.encode(),
    "keys reordered and escaped": keys_reversed(RACE).encode(),
    "BOM": RACE.encode("utf-8-sig"),
    "CRLF": PRETTY.replace("\n", "\r\n").encode(),
    "UTF-16": RACE.encode("utf-16"),
    "UTF-16 big-endian without a BOM": RACE.encode("utf-16-be"),
    "UTF-32": RACE.encode("utf-32"),
    "gzip": gzip.compress(RACE.encode()),
    "all at once": gzip.compress(PRETTY.replace("\n", "\r\n").encode("utf-16")),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_file_saved_again_gets_the_same_report(run, how):
    result = run("verify", RESAVED[how], "--json")
    assert (result.exit_code, result.stdout) == (0, run("verify", RACE.encode(), "--json").stdout)


UNREADABLE = {
    "empty": (b" \n", "empty"),
    "truncated": (RACE.encode()[:-40], "truncated"),
    "truncated gzip": (gzip.compress(RACE.encode())[:-4], "truncated"),
    "damaged gzip": (b"\x1f\x8b" + bytes(40), "damaged"),
    "two gzip parts": (gzip.compress(b"{}") * 2, "first part"),
    "truncated UTF-16": (RACE.encode("utf-16")[:-1], "utf-16"),
    "Latin-1": ('{"a": "Città"}'.encode("latin-1"), "UTF-8"),
    "zip": (b"PK\x03\x04", "zip"),
    "a web page": (b"<!doctype html>", "not JSON"),
    "nested": (b'{"a":' * 65 + b"1" + b"}" * 65, "nested too deeply"),
    "nested and never closed": (b"[" * 90_000, "nested too deeply"),
    "oversized": (b" " * 1_000_001, "larger than the limit"),
    "a gzip bomb": (gzip.compress(b" " * 5_000_000), "larger than the limit"),
    "a swarm of lists": (b"[" + b"[]," * 60_000 + b"1]", "keys and values"),
    "a swarm of strings": (b'"["' * 110_000, "keys and values"),
    "a huge number": (b"9" * 10_000, "not JSON"),
    "a missing comma": ('{\r\n "é": 1 "b": 2}'.encode("utf-16"), "at line 2, column 9."),
    "NaN": (b"[NaN]", "not JSON"),
    "a lone surrogate": (b'["\\ud800"]', "not JSON"),
    "a repeated key": (b'{"seed": "00", ' + RACE.encode()[1:], "'seed' twice"),
    "a repeated key in disguise": (b'{"a": {"k": 1, "\\u006b": "\\u0022"}}', "'k' twice"),
    "other JSON": (b"[1]", "not an export"),
    "a later format": (b'{"format": "podium-match/99"}', 'not "podium-match/99"'),
}


@pytest.mark.parametrize("command", ["verify", "replay"])
@pytest.mark.parametrize("what", UNREADABLE)
def test_an_unreadable_file_exits_2_with_one_clear_line(run, monkeypatch, command, what):
    monkeypatch.setattr(exports, "MAX_EXPORT_BYTES", 1_000_000)
    monkeypatch.setattr(files, "MAX_TOKENS", 100_000)
    content, cause = UNREADABLE[what]
    result = run(command, content)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in line


def test_brackets_and_quotes_within_strings_are_only_text():
    document = {"a": "[" * 100 + "]" * 100, "b\\": '\\"{', '"': ["\\\\", ""]}
    assert files.parse_json(json.dumps(document).encode(), 1000) == document


def test_a_missing_file_or_a_folder_exits_2(tmp_path):
    for path in (tmp_path / "none.json", tmp_path):
        result = CliRunner().invoke(main, ["verify", str(path)])
        assert (result.exit_code, "Cannot read" in result.stderr) == (2, True)


def test_a_key_is_pinned_as_text_or_from_a_file(run, tmp_path):
    saved = tmp_path / "key.txt"
    saved.write_text(SIGNER.key.text + "\r\n", encoding="utf-16")
    for key in (SIGNER.key.text, str(saved)):
        assert "signed by your key" in run("verify", honest("race"), "--key", key).stdout
    impostor = Signer(SIGNER.key.name, bytes(32))
    assert run("verify", sign(honest("race"), impostor), "--key", str(saved)).exit_code == 1


def test_receipts_are_checked(run):
    seen = honest("race")["entries"][6]["hash"]
    assert run("verify", honest("race"), "--receipt", f"7:{seen.upper()}").exit_code == 0
    both = ("--receipt", f"7:{seen}", "--receipt", f"8:{seen}")
    assert "NOT VERIFIED at entry 8" in run("verify", honest("race"), *both).stdout


@pytest.mark.parametrize(
    "option", [("--key", ""), ("--key", "x" * 5000), ("--key", "."), ("--receipt", "7:abc")]
)
def test_a_bad_option_exits_2(run, option):
    result = run("verify", honest("race"), *option)
    assert (result.exit_code, option[0] in result.stderr) == (2, True)


@pytest.mark.parametrize("arguments", [["verify"], ["verify", "--json"], ["replay"]])
def test_a_file_s_text_never_reaches_the_terminal_as_control_codes(run, arguments):
    document = honest("race")
    document["entries"][5]["command"]["\x1b]0;x\x07\x9b2J\u202e\rVerified[/red]"] = 1
    result = run(arguments[0], rehash(document), *arguments[1:])
    assert result.exit_code == 1
    assert "Verified[/red]" in result.stdout
    assert result.stdout.replace("\n", "").isprintable()


def test_verify_reads_standard_input_and_loads_no_server():
    command = [sys.executable, "-X", "importtime", "-m", "podium", "verify", "-"]
    done = subprocess.run(command, input=RACE.encode(), capture_output=True, check=True)
    assert b"Verified" in done.stdout
    assert not any(name in done.stderr for name in (b"asyncpg", b"litestar", b"redis"))


def test_replay_tells_every_move_and_then_the_podium(run):
    document = honest("race")
    lines = run("replay", document).stdout.splitlines()
    numbered = {int(line[:5]): line for line in lines if line[:5].strip().isdigit()}
    seq, rolled = find_event(document, "elf.dice_rolled")
    assert lines[0].startswith("Formula Elf (")
    assert numbered[2].endswith("guest takes a seat.")
    assert all(str(face) in numbered[seq][5:] for face in rolled["faces"])
    assert max(numbered) == len(document["entries"])
    assert lines[-4] == "Podium (completed)"


def test_replay_stops_before_a_forged_entry(run):
    document = honest("duel")
    document["entries"][9]["actor"] = "engine"
    result = run("replay", rehash(document))
    assert result.exit_code == 1
    assert "\n    9  " in result.stdout
    assert "\n   10  " not in result.stdout
    assert result.stdout.splitlines()[-1].startswith("NOT VERIFIED at entry 10")


def test_replay_has_nothing_to_tell_of_a_collection(run):
    assert run("replay", honest("collection")).exit_code == 2
