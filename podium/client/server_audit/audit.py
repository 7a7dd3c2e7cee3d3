"""An audit under way: it follows the log, and proves what stands behind each new leaf.

A server does not hold still. So a check notes `history.size`, reads what the server shows, and
calls `catch_up`: all that was logged before must be shown, and all that is shown must be logged.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import aclosing
from functools import partial
from typing import Annotated, TypeVar

import msgspec
from msgspec.structs import replace

from podium.client.server_audit.history import History, Logged, ProvedCollection, ProvedMatch
from podium.client.server_audit.key_records import key_faults
from podium.client.server_audit.records import follow_records
from podium.client.server_audit.remote import BadReply, Remote, for_each
from podium.client.server_audit.replays import NotReplayed, Replayed, Replays
from podium.client.server_audit.revoked_cards import revocation_faults
from podium.client.server_audit.signed_logs import BrokenLog, growth_of
from podium.client.server_audit.verdict import MAX_LISTED_FAULTS, ServerFault
from podium.domain.audit.keys import PinnedKeys
from podium.domain.ledger.entry import match_stream, player_stream, stream_id
from podium.domain.log.leaves import Leaf
from podium.domain.log.notes import VerifierKey
from podium.domain.refusals import Malformed
from podium.domain.registry import Registry

T = TypeVar("T")

# A list may have this many more items than the log led us to expect, since play goes on.
LIVE_MARGIN = 100_000

# An audit reports what it is doing, how much of that is done, and how much there is in all.
Progress = Callable[[str, int, int], None]


class ShownMatch(msgspec.Struct):
    status: str
    position: Annotated[int, msgspec.Meta(ge=0, lt=2**53)]


class ServerAudit:
    def __init__(
        self,
        remote: Remote,
        history: History,
        registry: Registry,
        progress: Progress,
        replays: Replays,
    ) -> None:
        self.remote = remote
        self.history = history
        self.registry = registry
        self.key = VerifierKey.parse(history.key)
        self.player_keys: PinnedKeys = {}
        self.faults: list[ServerFault] = []
        self.fault_counts: Counter[str] = Counter()
        # The leaves of these streams could not be proved. Later checks do not blame them again.
        self.unproved: set[str] = set()
        # Those of them whose rules are not installed, each with its game.
        self.lacking: dict[str, str] = {}
        self.undecided: str | None = None
        self.replayed: Counter[str] = Counter()
        # Checks pass this as `min_position`, so that a list that lags is waited for and not blamed.
        self.position: int | None = None
        self._progress = progress
        self._replays = replays
        self._unlogged_grants: list[Leaf] = []

    def fault(self, check: str, stream: str | None, reason: str, seq: int | None = None) -> None:
        self.fault_counts[check] += 1
        if len(self.faults) < MAX_LISTED_FAULTS:
            self.faults.append(ServerFault(check, stream, seq, reason))

    async def each(
        self, what: str, items: Collection[T], work: Callable[[T], Awaitable[None]]
    ) -> None:
        done = 0

        async def counted(item: T) -> None:
            nonlocal done
            await work(item)
            done += 1
            self._progress(what, done, len(items))

        await for_each(items, counted)

    async def catch_up(self) -> None:
        """The audit takes in all that the server did before the call, or raises `BrokenLog`."""
        shown_grants, self._unlogged_grants = self._unlogged_grants, []
        try:
            new = await self._new_leaves()
        except BadReply as reply:
            raise BrokenLog(reply.detail) from reply
        except Malformed as refusal:
            raise BrokenLog(refusal.detail) from refusal
        endings: dict[str, tuple[Logged, Logged]] = {}
        collectors: set[str] = set()
        for logged in new:
            if logged.leaf.kind == "granted":
                self._take_grant(logged, collectors)
            else:
                self._take_match_leaf(logged, endings)
        for leaf in shown_grants:
            self._demand_grant(leaf)
        # We demand no signed proof of a collection, because its last grant may be too new to have
        # one. Comparing the leaves binds the export to the log instead.
        streams = {player_stream(player): player for player in sorted(collectors)}
        path = "/v1/players/{}/collection/export"
        await self._replay("collections", path, None, streams, self._prove_collection)
        ends = {match_stream(match_id): pair for match_id, pair in endings.items()}
        await self._replay("matches", "/v1/matches/{}/export", self.key, ends, self._prove_match)
        if (new or self.position is None) and (latest := self.history.latest_match()):
            await self._note_position(latest)

    async def replay_again(self, match_ids: Collection[str]) -> None:
        """Fills in the conduct of matches that were proved without it."""

        def fill_in(match_id: str, replayed: Replayed) -> None:
            proved = self.history.finished[match_id]
            if replayed.report.hash == proved.hash:
                self.history.finished[match_id] = replace(proved, conduct=replayed.conduct)
            else:
                reason = "Its export does not have the ending that the log recorded."
                self._disprove("matches", match_stream(match_id), reason)

        streams = {match_stream(match_id): match_id for match_id in match_ids}
        await self._replay("matches", "/v1/matches/{}/export", self.key, streams, fill_in)

    async def _new_leaves(self) -> list[Logged]:
        history, start = self.history, self.history.size
        progress = partial(self._progress, "Leaves")
        growth = await growth_of(
            self.remote, "matches", self.key, history.frontier, history.checkpoint, progress
        )
        new = [Logged(index, Leaf.parse(text)) for index, text in enumerate(growth.leaves, start)]
        history.frontier, history.checkpoint = growth.frontier, growth.checkpoint
        await follow_records(self.remote, history, self.key)
        return new

    def _take_grant(self, logged: Logged, collectors: set[str]) -> None:
        leaf, player = logged.leaf, stream_id(logged.leaf.stream)
        grants = self.history.collections.setdefault(player, ProvedCollection()).grants
        if leaf.seq == len(grants) + 1:
            grants.append(logged)
            collectors.add(player)
        else:
            reason = f"The log records this grant after {len(grants)} others: one is out of place."
            self._disprove("collections", leaf.stream, reason, leaf.seq)

    def _take_match_leaf(self, logged: Logged, endings: dict[str, tuple[Logged, Logged]]) -> None:
        leaf, match_id, history = logged.leaf, stream_id(logged.leaf.stream), self.history
        ended = match_id in endings or match_id in history.finished
        if leaf.kind == "started" and (ended or match_id in history.running):
            self._disprove("matches", leaf.stream, "The log gives it two starts.", leaf.seq)
        elif leaf.kind == "started":
            history.running[match_id] = logged
        elif start := history.running.pop(match_id, None):
            endings[match_id] = (start, logged)
        else:
            what = "two endings" if ended else "an ending and no start"
            self._disprove("matches", leaf.stream, f"The log gives it {what}.", leaf.seq)

    def _prove_match(self, ends: tuple[Logged, Logged], replayed: Replayed) -> None:
        start, end = ends
        stream, report = end.leaf.stream, replayed.report
        if report.leaves != (start.leaf.text, end.leaf.text):
            reason = "Its export does not have the start and the ending that the log recorded."
            self._disprove("matches", stream, reason)
            return
        for grant in replayed.grants:
            if (logged := self._demand_grant(grant)) and logged.index > start.index:
                reason = (
                    f"Its pool has grant {grant.seq} of {grant.stream}, logged after its start."
                )
                self.fault("matches", stream, reason)
        if replayed.grants and replayed.pools:
            for reason in revocation_faults(self.history, start, replayed.pools, replayed.rulings):
                self.fault("matches", stream, reason)
        for reason in key_faults(self.history, start, end, replayed.key_uses):
            self.fault("keys", stream, reason)
        match, at = report.match, replayed.last_at
        assert match is not None
        assert match.result is not None
        self.history.finished[stream_id(stream)] = ProvedMatch(
            index=end.index,
            game=match.game,
            rated=match.rated,
            players=match.players,
            result=match.result,
            finished_at=at,
            hash=end.leaf.hash,
            seq=end.leaf.seq,
            terms=match.terms,
            absent=match.absent,
            conduct=replayed.conduct,
        )

    def _prove_collection(self, player: str, replayed: Replayed) -> None:
        stream, collection = player_stream(player), self.history.collections[player]
        report, logged = replayed.report, tuple(grant.leaf.text for grant in collection.grants)
        if report.leaves[: len(logged)] != logged:
            reason = "Its export does not have the grants that the log recorded."
            self._disprove("collections", stream, reason)
            return
        self._unlogged_grants += map(Leaf.parse, report.leaves[len(logged) :])
        collection.cards = tuple(card for card in report.cards or () if card.seq <= len(logged))

    async def _replay(
        self,
        check: str,
        path: str,
        key: VerifierKey | None,
        streams: Mapping[str, T],
        prove: Callable[[T, Replayed], None],
    ) -> None:
        """`prove` is given each stream's value, with its export's outcome if that holds."""
        paths = (path.format(stream_id(stream)) for stream in streams)
        async with aclosing(self._replays.of(paths, key)) as outcomes:
            for done, (stream, value) in enumerate(streams.items(), 1):
                match await anext(outcomes):
                    case NotReplayed("lost", detail):
                        self._disprove(check, stream, detail)
                    case NotReplayed(_, detail, lacking):
                        self.unproved.add(stream)
                        if lacking:
                            self.lacking[stream] = lacking
                        self.undecided = f"{stream} could not be judged. {detail}"
                    case Replayed(report) as replayed:
                        self.replayed[check] += 1
                        if failure := report.failure:
                            self.unproved.add(stream)
                            self.fault(check, failure.stream, failure.reason, failure.seq)
                        else:
                            prove(value, replayed)
                self._progress(check.capitalize(), done, len(streams))

    def _demand_grant(self, leaf: Leaf) -> Logged | None:
        collection = self.history.collections.get(stream_id(leaf.stream))
        if collection and collection.has(leaf.seq, leaf.hash):
            return collection.grants[leaf.seq - 1]
        reason = "The server shows this grant, and the log lacks it."
        self.fault("collections", leaf.stream, reason, leaf.seq)
        return None

    def _disprove(self, check: str, stream: str, reason: str, seq: int | None = None) -> None:
        self.unproved.add(stream)
        self.fault(check, stream, reason, seq)

    async def _note_position(self, match_id: str) -> None:
        if match_stream(match_id) not in self.unproved:
            try:
                shown = await self.remote.read(f"/v1/matches/{match_id}", ShownMatch)
            except BadReply:
                # The check of running matches says what is wrong with it.
                return
            self.position = shown.position
