"""Public: the verifier behind `podium verify`."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from podium.client import exports
from podium.client.bulk import Lines
from podium.client.exports import MAX_EXPORT_BYTES
from podium.client.files import read_json
from podium.domain.audit import Report, Unreadable, verify_export
from podium.domain.log.cosignatures import Quorum, WitnessKey
from podium.domain.log.notes import VerifierKey
from podium.domain.matches.game import Edition
from podium.domain.refusals import Refusal
from podium.system.installed import games_with

__all__ = ["Report", "Unreadable", "read_export", "read_exports", "verify"]


def read_export(path: str | PathLike[str]) -> object:
    """A file's JSON, read as strictly as `podium verify` reads it. Raises `Unreadable`."""
    try:
        return Lines(MAX_EXPORT_BYTES).export_in(read_json(Path(path), MAX_EXPORT_BYTES))
    except Refusal as refusal:
        raise Unreadable(refusal.detail) from refusal


def read_exports(path: str | PathLike[str]) -> Iterator[object]:
    """Each whole export in a saved reply of `/v1/export/matches`. Raises `Unreadable`."""
    try:
        yield from exports.read_exports(str(Path(path).absolute()))
    except Refusal as refusal:
        raise Unreadable(refusal.detail) from refusal


def verify(
    export: object,
    *,
    key: str | None = None,
    receipts: Iterable[tuple[int, str]] = (),
    games: Iterable[Edition] = (),
    player_keys: Mapping[str, Collection[str]] | None = None,
    witnesses: Collection[str] = (),
    quorum: int | None = None,
) -> Report:
    """Audit an export, given as parsed JSON or as a `Table` made it. Raises `Unreadable`.

    With `key`, the text of `GET /v1/log/key`, the export needs a proof that this key signed. Each
    receipt is the `seq` and `hash` of a reply. `games` are known beside the installed ones.
    `player_keys` has, by player id, the only signing keys to accept for them, in hex.
    `quorum` of the `witnesses`, or else all, must have cosigned.
    """
    try:
        pinned = None if key is None else VerifierKey.parse(key)
        demanded = None
        if witnesses or quorum is not None:
            demanded = Quorum.of(map(WitnessKey.parse, witnesses), quorum)
    except Refusal as refusal:
        raise ValueError(refusal.detail) from refusal
    return verify_export(
        export, games_with(games), pinned, list(receipts), player_keys=player_keys, quorum=demanded
    )
