"""Checks that a file's last entry is a leaf of a signed log."""

from typing import Any

import msgspec

from podium.domain.audit.chain import Hash
from podium.domain.audit.findings import Fault, Findings
from podium.domain.audit.report import AuditedLog
from podium.domain.log.leaves import Leaf
from podium.domain.log.notes import BadNote, Checkpoint, VerifierKey
from podium.domain.log.tree import is_included
from podium.domain.matches.export import Proof


def check_proof(
    document: Any, leaf: Leaf | None, key: VerifierKey | None, findings: Findings
) -> AuditedLog | None:
    """`leaf` is None for a file that the log does not record; `key` is the pinned one."""
    if document is None:
        if leaf is not None and key is not None:
            # If this passed, anyone could get past a pinned key by deleting the proof.
            raise Fault("proof", leaf.seq, "The file has no proof, so your key signed none of it.")
        why = "it has no proof" if leaf else "only started matches and granted cards enter it"
        findings.not_proved("not_in_log", f"The file is not shown to be in the public log: {why}.")
        return None
    if leaf is None:
        raise Fault("proof", None, "The file has a proof, and no entry that the log records.")
    place = check_inclusion(document, leaf, key)
    signer = "your key" if place.pinned else "the file's own key"
    detail = f"The last entry is leaf {place.index:,} in a log of {place.size:,}"
    findings.passed("proof", f"{detail}, signed by {signer}.")
    if not place.pinned:
        detail = "The key came with the file, so it does not show who signed: pin the server's key."
        findings.not_proved("key_not_pinned", detail)
    detail = (
        "Only the whole log shows that no other version of these entries was signed too,"
        " and that no ruling has since voided or revoked them."
    )
    findings.not_proved("one_export", detail)
    return place


def check_inclusion(document: Any, leaf: Leaf, pinned: VerifierKey | None) -> AuditedLog:
    try:
        proof = msgspec.convert(document, Proof)
        hashes = [bytes.fromhex(h) for h in msgspec.convert(proof.hashes, list[Hash])]
        key = VerifierKey.parse(proof.key)
        head = Checkpoint.open(proof.checkpoint, key)
    except (msgspec.ValidationError, BadNote) as error:
        raise Fault("proof", leaf.seq, f"Its proof is not valid: {error}") from error
    if pinned is not None and key != pinned:
        reason = f"Its proof is signed by another key than {pinned.text}."
    elif proof.size != head.size:
        reason = "Its proof is for a log of another size than the signed checkpoint."
    elif not is_included(leaf.text.encode(), proof.index, head.size, head.root, hashes):
        reason = "Its proof does not lead from this entry to the signed root."
    else:
        return AuditedLog(proof.index, head.size, head.root.hex(), key.text, pinned is not None)
    raise Fault("proof", leaf.seq, reason)
