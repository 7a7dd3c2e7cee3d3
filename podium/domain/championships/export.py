"""The file that a championship is exported as."""

from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec

from podium.domain.championships.standings import ChampionshipRow, standings
from podium.domain.championships.state import Championship
from podium.domain.ledger.entry import Sealed
from podium.domain.matches.commands import Status
from podium.domain.matches.export import MatchExport
from podium.domain.records import Record

ChampionshipFormat = Literal["podium-championship/1", "podium-championship/2"]


class ExportedChampionship(Record, frozen=True):
    """What a championship's entries lead to."""

    id: str
    game: str
    status: Status
    seq: int
    hash: str
    standings: tuple[ChampionshipRow, ...]


class ChampionshipExport(Record, frozen=True):
    """`matches` has the export of each match that has been scored, by id, or else is empty."""

    format: ChampionshipFormat
    championship: ExportedChampionship
    entries: tuple[msgspec.Raw, ...]
    matches: Mapping[str, MatchExport]


def summary_of(championship: Championship) -> ExportedChampionship:
    game, head, table = championship.terms.game, championship.head, standings(championship)
    return ExportedChampionship(
        championship.id, game, championship.status, head.seq, head.hash, table
    )


def export_championship(
    championship: Championship, entries: Sequence[Sealed], matches: Mapping[str, MatchExport]
) -> ChampionshipExport:
    shown = tuple(entry.with_hash() for entry in entries)
    summary = summary_of(championship)
    newer_match = any(match.format != "podium-match/1" for match in matches.values())
    if newer_match or championship.terms.ready_seconds or championship.terms.is_tournament:
        return ChampionshipExport("podium-championship/2", summary, shown, matches)
    return ChampionshipExport("podium-championship/1", summary, shown, matches)
