"""Puts today's chart rules in force, by a ruling, ahead of the first rated play that needs them."""

import asyncio

from podium.domain.matches.chart import CHART_RULES
from podium.domain.rulings.rulings import ChartRulesChanged
from podium.services.moderation.rulings import rule
from podium.services.storage.ledger import Ledger


class ChartRules:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._in_force = False
        self._turn = asyncio.Lock()

    async def adopt(self) -> None:
        """Only a process's first call asks Postgres, and only an installation's first writes."""
        async with self._turn:
            if not self._in_force:
                async with self._ledger.transaction() as transaction:
                    await rule(transaction, ChartRulesChanged(CHART_RULES))
                self._in_force = True
