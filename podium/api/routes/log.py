"""The public log: its key, its signed head, its leaves, and proofs about them."""

from typing import Annotated

from msgspec import Meta, field

from podium.api.endpoint import Call, route
from podium.api.parsing import Query
from podium.api.replies import Reply
from podium.domain.records import Record

TEXT = "text/plain"

LeafCount = Annotated[int, Meta(ge=0, le=2**53 - 1)]


class LogLeavesQuery(Query, frozen=True):
    start: LeafCount = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 1000


class InclusionQuery(Query, frozen=True):
    index: LeafCount
    size: LeafCount


class ConsistencyQuery(Query, frozen=True):
    old_size: LeafCount = field(name="from")
    new_size: LeafCount = field(name="to")


class LogLeaves(Record, frozen=True):
    """Leaves in order, each `<kind> <stream> <seq> <hash>`."""

    items: list[str]


class LogHashes(Record, frozen=True):
    """The hashes of an RFC 6962 proof, in hex."""

    hashes: tuple[str, ...]


@route("GET", "/v1/log/key", reply=str, media_type=TEXT)
async def get_log_key(call: Call) -> Reply:
    """The key that verifies the log's checkpoints. Keep it, for `podium verify --key`."""
    return _text(await call.node.public_log.key())


@route("GET", "/v1/log/checkpoint", reply=str, media_type=TEXT)
async def get_log_checkpoint(call: Call, query: Query) -> Reply:
    """The log's size and root hash, as a signed C2SP checkpoint.

    It waits briefly to cover all that has happened. With any `min_position`, even 0, it is
    refused rather than cover less.
    """
    return _text(await call.node.public_log.checkpoint(fresh=query.min_position is not None))


@route("GET", "/v1/log/leaves")
async def list_log_leaves(call: Call, query: LogLeavesQuery) -> LogLeaves:
    """Signed leaves, from the index `start` on."""
    return LogLeaves(await call.node.public_log.leaves(query.start, query.limit))


@route("GET", "/v1/log/inclusion")
async def prove_inclusion(call: Call, query: InclusionQuery) -> LogHashes:
    """The proof that leaf `index` is in the log of `size` leaves."""
    return LogHashes(await call.node.public_log.inclusion(query.index, query.size))


@route("GET", "/v1/log/consistency")
async def prove_consistency(call: Call, query: ConsistencyQuery) -> LogHashes:
    """The proof that the log of `to` leaves begins with the log of `from` leaves."""
    return LogHashes(await call.node.public_log.consistency(query.old_size, query.new_size))


def _text(text: str) -> Reply:
    return Reply(text.encode(), media_type=f"{TEXT}; charset=utf-8")
