"""The audit of a whole export, from its outline to its proof."""

from collections.abc import Sequence
from typing import Any

import msgspec

from podium.domain.audit.chain import WrittenEntry, check_receipts
from podium.domain.audit.championship import (
    audit_championship,
    check_enclosed_matches,
    note_unlogged,
)
from podium.domain.audit.collection import audit_collection, note_unproved_visits
from podium.domain.audit.files import (
    ChampionshipFile,
    CollectionFile,
    MatchFile,
    check_no_other_fields,
    read_outline,
)
from podium.domain.audit.findings import Fault, Findings
from podium.domain.audit.keys import EnclosedKeys, PinnedKeys
from podium.domain.audit.match import Watcher, audit_match
from podium.domain.audit.pools import Pools
from podium.domain.audit.proof import check_proof
from podium.domain.audit.report import AuditCheck, AuditFailure, Report, Unreadable
from podium.domain.audit.witnesses import with_witnesses
from podium.domain.championships.export import summary_of
from podium.domain.log.cosignatures import Quorum
from podium.domain.log.leaves import Leaf
from podium.domain.log.notes import VerifierKey
from podium.domain.registry import Registry

MAX_REASON_CHARACTERS = 400


class Undecided(Unreadable):
    """The file made the rules fail in a way that they did not foresee."""


def verify_export(
    document: Any,
    registry: Registry,
    key: VerifierKey | None = None,
    receipts: Sequence[tuple[int, str]] = (),
    *,
    watch: Watcher = lambda step: None,
    player_keys: PinnedKeys | None = None,
    quorum: Quorum | None = None,
) -> Report:
    """Audit an export, given as parsed JSON or as its struct. Raises `Unreadable`.

    With `key`, the file must have a proof that this key signed. `watch` is shown each step of a
    match that holds, in order. A player in `player_keys` may have signed with no other key.
    """
    if isinstance(document, msgspec.Struct):
        document = msgspec.json.decode(msgspec.json.encode(document))
    try:
        report = _report(document, registry, key, receipts, watch, player_keys or {})
        return with_witnesses(report, document, quorum) if quorum and report.ok else report
    except Unreadable:
        raise
    except RecursionError as error:
        raise Unreadable("The file's JSON is nested too deeply.") from error
    except Exception as error:
        # Rules are written for honest states. A file that trips them is neither sound nor shown
        # to be forged.
        raise Undecided(f"The rules could not judge this file: {error!a:.200}.") from error


def _report(
    document: Any,
    registry: Registry,
    key: VerifierKey | None,
    receipts: Sequence[tuple[int, str]],
    watch: Watcher,
    player_keys: PinnedKeys,
) -> Report:
    file, findings = read_outline(document), Findings()
    try:
        check_no_other_fields(document, file)
        if isinstance(file, MatchFile):
            return _match_report(file, registry, key, receipts, findings, watch, player_keys)
        if isinstance(file, ChampionshipFile):
            return _championship_report(file, registry, key, receipts, findings, player_keys)
        return _collection_report(file, key, receipts, findings)
    except Fault as fault:
        return _failed(file.stream, fault, findings)


def _match_report(
    file: MatchFile,
    registry: Registry,
    key: VerifierKey | None,
    receipts: Sequence[tuple[int, str]],
    findings: Findings,
    watch: Watcher,
    player_keys: PinnedKeys,
) -> Report:
    pools = Pools(file.collections, file.revocations)
    keys = EnclosedKeys(file.keys, player_keys)
    outcome, entries, leaves = audit_match(file, registry, pools, keys, findings, watch)
    check_receipts(entries, receipts, findings)
    log = check_proof(file.proof, leaves[-1] if leaves else None, key, findings)
    signer = VerifierKey.parse(log.key) if log else key
    pools.check_proofs(signer, findings)
    keys.check_proofs(signer, key is not None, findings)
    return _passed(file.stream, entries, leaves, findings, match=outcome, log=log)


def _collection_report(
    file: CollectionFile,
    key: VerifierKey | None,
    receipts: Sequence[tuple[int, str]],
    findings: Findings,
) -> Report:
    collection, entries, leaves = audit_collection(file, findings)
    check_receipts(entries, receipts, findings)
    if entries:
        note_unproved_visits(findings)
    log = check_proof(file.proof, leaves[-1] if leaves else None, key, findings)
    return _passed(file.stream, entries, leaves, findings, cards=collection.cards(), log=log)


def _championship_report(
    file: ChampionshipFile,
    registry: Registry,
    key: VerifierKey | None,
    receipts: Sequence[tuple[int, str]],
    findings: Findings,
    player_keys: PinnedKeys,
) -> Report:
    sound = audit_championship(file, findings)
    check_enclosed_matches(
        file,
        sound,
        lambda each: verify_export(each, registry, key, player_keys=player_keys),
        findings,
    )
    if key and not file.matches and any(each.awards for each in sound.history[-1].meetings):
        raise Fault("proof", None, "The file holds no match, so nothing signs its points.")
    check_receipts(sound.entries, receipts, findings)
    note_unlogged(findings)
    outcome = summary_of(sound.history[-1])
    return _passed(file.stream, sound.entries, (), findings, championship=outcome)


def _passed(
    stream: str,
    entries: Sequence[WrittenEntry],
    leaves: Sequence[Leaf],
    findings: Findings,
    **proved: Any,
) -> Report:
    return Report(
        ok=True,
        stream=stream,
        checks=tuple(findings.checks),
        seq=len(entries),
        hash=entries[-1].hash if entries else None,
        leaves=tuple(leaf.text for leaf in leaves),
        not_proved=tuple(findings.caveats),
        **proved,
    )


def _failed(stream: str, fault: Fault, findings: Findings) -> Report:
    reason = fault.reason[:MAX_REASON_CHARACTERS]
    held = [check for check in findings.checks if check.name != fault.check]
    failure = AuditFailure(fault.check, fault.stream or stream, fault.seq, reason)
    return Report(False, stream, (*held, AuditCheck(fault.check, False, reason)), failure)
