import asyncio
from types import SimpleNamespace

from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import Table
from podium.domain.registry import Registry
from podium.services.matches.match_store import KEYFRAME_EVERY, MatchStore
from podium.services.storage.ledger import Stored
from podium.system.installed import installed_games, seeded_box

BOX = seeded_box(installed_games().newest["formula-elf"])


class TableLedger:
    """The same match each time, until entry 20. From there it is played by the given luck."""

    def __init__(self, luck):
        self.table, self.entries_read = Table(BOX, [BotSeat()] * 2, seed=1), 0
        while len(self.table.steps) < 70:
            self.table.play_one()
            if len(self.table.steps) == 20:
                self.table.now = f"2026-01-0{luck}T00:00:00.000Z"

    async def read(self, stream, after, until):
        seed, steps = self.table.match.seed, self.table.steps[after:until]
        self.entries_read += len(steps)
        if steps:
            yield [Stored(step.sealed, step.entry.seq, seed) for step in steps]


async def prepared(edition, digests):
    return BOX.content


def test_the_past_is_a_short_replay_and_never_one_that_the_ledger_has_lost():
    ledger, restored = TableLedger(luck=2), TableLedger(luck=3)
    store = MatchStore(ledger, SimpleNamespace(prepared=prepared), Registry([BOX.edition]), 1)
    match_id = ledger.table.match.id

    async def check():
        await store.current(match_id)
        for step in ledger.table.steps:
            ledger.entries_read = 0
            assert (await store.at(match_id, step.entry.seq)).match.state == step.match.state
            assert ledger.entries_read <= KEYFRAME_EVERY
        ledger.table = restored.table
        for seq in (64, 50):
            assert (await store.at(match_id, seq)).match.head == restored.table.steps[
                seq - 1
            ].match.head

    asyncio.run(check())
