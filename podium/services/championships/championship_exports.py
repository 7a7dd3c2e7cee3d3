"""Outlines a championship's export, a turn at a time, and refuses one that nobody could verify."""

from contextlib import aclosing
from functools import partial

import msgspec
from msgspec.structs import replace

from podium.domain.championships.export import ChampionshipExport, export_championship
from podium.domain.refusals import NotNow
from podium.services.championships.championship_writer import ChampionshipWriter
from podium.services.proofs.exports import Exports, Turn
from podium.services.proofs.outlines import EnclosedMatch, Entries, Outline, gap_for

# These are the verifier's limits, less some room for the championship's own entries.
MAX_EXPORTED_VALUES = 3_500_000
MAX_EXPORTED_BYTES = 60_000_000


async def outline_championship(
    writer: ChampionshipWriter, exports: Exports, championship: str, with_matches: bool, turn: Turn
) -> Outline:
    """Its matches are read here only to be measured, since a refusal must come before the file."""
    export = await turn(partial(_with_gaps, writer, championship, with_matches))
    values = size = 0
    for match_id in export.matches:
        match = await exports.of_match(match_id, turn)
        if match.format != "podium-match/1":
            export = replace(export, format="podium-championship/2")
        async with aclosing(exports.pieces(match)) as pieces:
            while (piece := await turn(lambda: anext(pieces, None))) is not None:
                values, size = values + sum(map(piece.count, b",:[{")), size + len(piece)
        if values > MAX_EXPORTED_VALUES or size > MAX_EXPORTED_BYTES:
            detail = (
                "Its matches are more than `podium verify` reads in one file: "
                "ask with `matches=false`, and export them one by one."
            )
            raise NotNow("export_too_large", detail)
    return Outline(export.format, msgspec.json.encode(export))


async def _with_gaps(
    writer: ChampionshipWriter, championship_id: str, with_matches: bool
) -> ChampionshipExport:
    (championship, _), _ = await writer.read(championship_id)
    head = championship.head
    cited = [m.cited.match for m in championship.meetings if m.cited and with_matches]
    return replace(
        export_championship(championship, (), {}),
        entries=(gap_for(Entries(head.stream, head.seq)),),
        matches={match: gap_for(EnclosedMatch(match)) for match in cited},
    )
