"""A `Table` made from an export."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from podium.domain.audit import Unreadable, verify_export
from podium.domain.ledger.entry import Stamp
from podium.domain.matches import commands as c
from podium.domain.matches.export import MatchExport
from podium.domain.matches.game import Edition
from podium.domain.matches.referee import Step, execute
from podium.domain.matches.table import Table
from podium.domain.refusals import Malformed
from podium.system.installed import games_with


def table_from_export(
    export: object, at: int | None = None, *, games: Iterable[Edition] = ()
) -> Table:
    """The match after entry `at`, or its last. An entry before the start gives the start.

    The export is audited first. `games` are known beside the installed ones.
    """
    steps: list[Step] = []
    report = verify_export(export, games_with(games), watch=steps.append)
    if failure := report.failure:
        raise Malformed(f"The export fails the check `{failure.check}`. {failure.reason}")
    if report.match is None:
        raise Unreadable("This is not the export of a match.")
    if at is not None and not 1 <= at <= len(steps):
        raise Malformed(f"`at` must be an entry of the match, from 1 to {len(steps)}.")
    start = next(step.entry.seq for step in steps if step.match.status != "waiting")
    document = {"collections": {}, "proof": None} | msgspec.json.decode(msgspec.json.encode(export))
    typed = msgspec.json.decode(msgspec.json.encode(document), type=MatchExport)
    steps = steps[: max(start, at or len(steps))]
    if typed.keys and not steps[-1].match.over:
        return Table.resumed(replace(typed, keys=msgspec.UNSET), _without_signatures(steps))
    return Table.resumed(typed, steps)


def _without_signatures(signed: list[Step]) -> list[Step]:
    """Nobody at a table can sign for a seat that promised to. Only the hashes change."""
    steps = signed[:1]
    for entry in (step.entry for step in signed[1:]):
        match, actor = steps[-1].match, entry.actor
        command = replace(entry.command, signature=None)
        if isinstance(command, c.Remove):
            way_out = c.Resign if match.status == "playing" else c.Leave
            actor, command = match.players[command.seat] or actor, way_out(command.seat)
        steps.append(execute(match, actor, command, Stamp(entry.at, entry.salt)))
    return steps
