"""A page of a match's entries as one viewer may see them, written out a few at a time."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass

import msgspec

from podium.domain.matches.match import Match, entry_decoder
from podium.services.cursors import cursor_for
from podium.services.matches.match_views import Names, entry_view, with_text
from podium.services.storage.ledger import PIECE_ENTRIES, Ledger

_encode = msgspec.json.Encoder().encode


@dataclass(frozen=True)
class EntryPage:
    ledger: Ledger
    match: Match
    viewer: str | None
    after: int
    until: int
    # With names, each event gets its sentence.
    names: Names | None = None

    @property
    def version(self) -> bytes:
        """The last entry's hash covers all the others, and once over a match has one audience."""
        audience = None if self.match.over else self.viewer
        names = None if self.names is None else sorted(self.names.items())
        return _encode([self.match.head.hash, audience, self.after, self.until, names])

    async def pieces(self) -> AsyncGenerator[bytes]:
        """Together they are the JSON of a `Page[EntryView]`."""
        yield b'{"items":['
        for after in range(self.after, self.until, PIECE_ENTRIES):
            yield b"," * (after > self.after) + await self._items(after)
        more = self.until < self.match.head.seq
        yield b'],"next":%b}' % _encode(cursor_for(self.until) if more else None)

    async def _items(self, after: int) -> bytes:
        match, viewer = self.match, self.viewer
        decode, seat = entry_decoder(match.edition).decode, match.seat_of(viewer)
        until = min(self.until, after + PIECE_ENTRIES)
        views = [
            entry_view(match, decode(stored.sealed.body), stored.sealed.hash, seat, viewer)
            for stored in await self.ledger.read_all(match.head.stream, after, until)
        ]
        if self.names is not None:
            views = with_text(match, views, self.names)
        return _encode(views)[1:-1]
