"""Adds to a championship's view what the ledger does not hold: names, and the join code."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from podium.domain.championships.standings import ChampionshipRow
from podium.domain.championships.views import (
    ChampionshipSummary,
    ChampionshipView,
    championship_view,
    named_in,
)
from podium.services.accounts.players import Players
from podium.services.championships.championship_names import names_of
from podium.services.championships.championship_writer import Written
from podium.services.lobby.join_codes import codes_of
from podium.services.runtime.database import Database

Shown = TypeVar("Shown", bound=ChampionshipSummary)


class Labels(NamedTuple):
    """Both are by the championship's id."""

    names: Mapping[str, str]
    codes: Mapping[str, str]

    @classmethod
    async def of(cls, database: Database, ids: Sequence[str]) -> "Labels":
        return cls(await names_of(database, ids), await codes_of(database, ids))

    def on(self, shown: Shown) -> Shown:
        name = self.names.get(shown.id, UNSET)
        return replace(shown, name=name, private=shown.id in self.codes or UNSET)


async def whole_view(
    database: Database,
    players: Players,
    written: Written,
    table: Sequence[ChampionshipRow],
    viewer: str | None,
) -> ChampionshipView:
    championship, position = written
    names = await players.names(named_in(championship))
    labels = await Labels.of(database, [championship.id])
    view = labels.on(championship_view(championship, table, position, viewer, names))
    if viewer == view.creator and view.status == "waiting":
        return replace(view, join_code=labels.codes.get(view.id, UNSET))
    return view
