"""Demands the word of witnesses for every proof in an export that has passed its audit."""

from collections.abc import Iterator
from typing import Any, Final

from msgspec.structs import replace

from podium.domain.audit.findings import counted
from podium.domain.audit.report import AuditCheck, AuditFailure, Report
from podium.domain.log.cosignatures import Quorum

_CHECK: Final = "witnesses"


def with_witnesses(report: Report, document: Any, quorum: Quorum) -> Report:
    if reason := _lack(document, quorum):
        checks = (*report.checks, AuditCheck(_CHECK, False, reason))
        return Report(
            False, report.stream, checks, AuditFailure(_CHECK, report.stream, None, reason)
        )
    enough = f"{quorum.needed} or more of your {counted(len(quorum.keys), 'witness', 'witnesses')}"
    check = AuditCheck(_CHECK, True, f"Each checkpoint is cosigned by {enough}.")
    return replace(report, checks=(*report.checks, check))


def _lack(document: Any, quorum: Quorum) -> str | None:
    proofs = list(_proofs_in(document))
    if not proofs or None in proofs:
        return "The file lacks a proof, so no witness speaks for it."
    for note in dict.fromkeys(proof["checkpoint"] for proof in proofs):
        if shortfall := quorum.shortfall(note):
            return f"A checkpoint in the file has {shortfall}. If it is new, fetch it again."
    return None


def _proofs_in(export: Any) -> Iterator[Any]:
    if export["format"].startswith("podium-championship/"):
        for match in export["matches"].values():
            yield from _proofs_in(match)
        return
    enclosed = [*export.get("collections", {}).values(), *export.get("revocations", {}).values()]
    for each in (export, *enclosed, *export.get("keys", ())):
        yield each.get("proof")
