import base64
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from podium.audit import verify
from podium.cli import main
from podium.domain.log.cosignatures import Cosigner, Quorum
from podium.domain.log.evidence import Fork
from podium.domain.log.notes import Signer
from podium.domain.log.submissions import Submission, witnesses_in
from podium.domain.log.tree import Frontier, inclusion_plan
from podium.domain.refusals import Malformed
from podium.system.witness import Witness
from tests.support.exports import honest
from tests.support.log import SIGNER
from tests.support.witnesses import COSIGNERS, cosigned, submission

A, B, C = COSIGNERS
GO_LIBRARIES = Path("/usr/share/gocode")
GO_READER = """package main

import ("fmt"; "io"; "os"; "golang.org/x/mod/sumdb/note")

func main() {
    key, err := note.NewVerifier(os.Args[1])
    if err != nil { panic(err) }
    text, _ := io.ReadAll(os.Stdin)
    opened, err := note.Open(text, note.VerifierList(key))
    if err != nil { panic(err) }
    fmt.Print(opened.Text)
    for _, other := range opened.UnverifiedSigs { fmt.Printf("%s+%08x\\n", other.Name, other.Hash) }
}
"""


def test_a_cosignature_is_laid_out_as_the_standard_says():
    dash, name, encoded = A.cosign("log\n1\nroot\n", 1679315147).split()
    signature = base64.b64decode(encoded)
    assert (dash, name) == ("\N{EM DASH}", "witness.test/0")
    assert signature[:4] == hashlib.sha256(b"witness.test/0\n\x04" + A.key.public).digest()[:4]
    assert signature[4:12] == bytes.fromhex("00000000641850cb")
    message = b"cosignature/v1\ntime 1679315147\nlog\n1\nroot\n"
    Ed25519PublicKey.from_public_bytes(A.key.public).verify(signature[12:], message)


@pytest.mark.slow
def test_go_opens_a_cosigned_checkpoint(tmp_path):
    if not (shutil.which("go") and (GO_LIBRARIES / "src/golang.org/x/mod").is_dir()):
        pytest.skip("Go and golang-golang-x-mod-dev are not installed")
    (tmp_path / "main.go").write_text(GO_READER)
    note = cosigned(submission("abc").note, A, B)
    env = os.environ | {"GO111MODULE": "off", "GOPATH": str(GO_LIBRARIES)}
    command = ["go", "run", tmp_path / "main.go", SIGNER.key.text]
    printed = subprocess.check_output(command, input=note.encode(), env=env).decode()
    others = "".join(f"{each.key.name}+{each.key.id.hex()}\n" for each in (A, B))
    assert printed == SIGNER.key.open(note) + others


def test_a_witness_cosigns_one_history_even_across_restarts(tmp_path):
    def ask(asked):
        witness = Witness(tmp_path, [SIGNER.key])
        status, text = witness.add_checkpoint(asked.body)
        assert status != 200 or witness.key.line_in(asked.note + text) == text
        return (status, text) if status == 409 else status

    assert [ask(submission("")), ask(submission("abc")), ask(submission("abc", 3))] == [200] * 3
    assert ask(submission("abcde")) == ask(submission("ab", 2)) == (409, "3\n")
    assert ask(submission("abXde", 3)) == 422
    assert not list(tmp_path.glob("fork-*"))
    assert ask(submission("abX", 3)) == (409, "3\n")
    assert ask(Submission(3, (), submission("ab").note)) == 400
    assert ask(Submission(3, (bytes(32),) * 64, submission("abcd").note)) == 400
    assert ask(submission("abcd", 3, Signer(SIGNER.key.name, bytes(32)))) == 403
    assert ask(submission("abcd", 3, SIGNER.named("other"))) == 404
    assert ask(submission("z", 0, SIGNER.named(f"{SIGNER.key.name}/records"))) == 200
    assert ask(submission("abcde", 3)) == 200

    [evidence] = tmp_path.glob("fork-*")
    for key, code, said in ((SIGNER, 1, "first 3 leaves"), (Signer("x", bytes(32)), 2, "another")):
        result = CliRunner().invoke(main, ["verify", str(evidence), "--key", key.key.text])
        assert (result.exit_code, said in result.output) == (code, True)
    (tmp_path / "witness.json").write_text("{")
    with pytest.raises(Malformed, match="is damaged"):
        Witness(tmp_path, [SIGNER.key])


def test_evidence_convicts_every_fork_and_no_honest_log():
    for size in range(1, 10):
        leaves = "abcdefghi"[:size]
        _, stored = Frontier().append(leaf.encode() for leaf in leaves)
        for old in range(1, size + 1):
            hashes = tuple(each.hex() for each in inclusion_plan(old - 1, size).hashes(stored))
            true, forked = (
                Fork(SIGNER.key.text, (submission(leaves).note, note), leaves[old - 1], hashes)
                for note in (submission(leaves[:old]).note, submission("X" + leaves[1:old]).note)
            )
            assert f"first {old} leaves" in forked.conflict()
            for framed in (true, msgspec.structs.replace(true, leaf="X")):
                with pytest.raises(Malformed):
                    framed.conflict()


def test_a_file_needs_its_quorum_on_every_proof(tmp_path):
    def holds(*cosigners, enclosed=None, quorum=None, name="race"):
        export = honest(name)
        export["proof"]["checkpoint"] = cosigned(export["proof"]["checkpoint"], *cosigners)
        for collection in export["collections"].values():
            proof = collection["proof"]
            proof["checkpoint"] = cosigned(proof["checkpoint"], *enclosed)
        report = verify(export, witnesses=[each.key.text for each in COSIGNERS], quorum=quorum)
        assert report.checks[-1].name == "witnesses"
        return report.ok

    assert [holds(A, B, C), holds(A, B), holds(A, B, quorum=2)] == [True, False, True]
    assert not holds(A, A, quorum=2)
    impostor = Cosigner(B.key.name, bytes(range(32)))
    impostor.key = B.key
    assert not holds(A, impostor, quorum=2)
    assert holds(A, B, C, enclosed=COSIGNERS, name="duel")
    assert not holds(A, B, C, enclosed=[A], name="duel")

    file = tmp_path / "export.json"
    file.write_text(json.dumps(honest("race") | {"proof": None}))
    for options, code, said in (
        (["--witness", A.key.text], 1, "lacks a proof"),
        (["--witness", A.key.text, "--each"], 1, "lacks a proof"),
        (["--witness", SIGNER.key.text], 2, "not a witness's key"),
        (["--witness", A.key.text, "--witness", B.key.text, "--quorum", "1"], 2, "over half"),
        (["--quorum", "1"], 2, "--witness"),
        (["--follow"], 2, "is for --all"),
    ):
        result = CliRunner().invoke(main, ["verify", str(file), *options])
        assert (result.exit_code, said in result.output) == (code, True), result.output


def test_a_submission_that_is_not_utf8_is_malformed():
    with pytest.raises(Malformed, match="not UTF-8"):
        Submission.parse(submission("abc").body.replace(b"podium", b"\xb9"))


def test_one_key_cannot_count_as_two_witnesses():
    assert Quorum.of([A.key, A.key]).needed == 1
    with pytest.raises(Malformed, match="same public key"):
        Quorum.of([A.key, Cosigner("alias", bytes(32)).key])


def test_the_setting_is_read_as_people_write_it():
    setting = f" {A.key.text}@https://a.example/w/ , {B.key.text}@http://b.example/add-checkpoint,"
    urls = ["https://a.example/w/add-checkpoint", "http://b.example/add-checkpoint"]
    assert witnesses_in(setting) == list(zip((A.key, B.key), urls, strict=True))
    for wrong in (
        A.key.text,
        f"{SIGNER.key.text}@http://a.example",
        f"{A.key.text}@http://a:99999",
    ):
        with pytest.raises(Malformed, match="PODIUM_WITNESSES is not usable"):
            witnesses_in(wrong)
