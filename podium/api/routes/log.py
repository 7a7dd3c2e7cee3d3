"""The public logs: their keys, signed heads and leaves, and proofs about them."""

from typing import Annotated

from litestar import Router, get
from msgspec import Meta, field

from podium.api.parsing import Query
from podium.api.requests import Params, Part
from podium.domain.log.records import LogName
from podium.domain.records import Record
from podium.domain.replies.log import LogLeaves
from podium.services.proofs.public_log import PublicLog

TEXT = "text/plain"

LeafCount = Annotated[int, Meta(ge=0, le=2**53 - 1)]
Stream = Annotated[
    str,
    Meta(
        pattern=r"^[A-Za-z0-9_:-]+$(?!\n)",
        max_length=128,
        description="Only the newest `limit` leaves of this stream, such as `match:ID`.",
    ),
]


class LogQuery(Query, frozen=True, kw_only=True):
    log: Annotated[
        LogName,
        Meta(description="`matches` has starts, endings and grants; `records` has the rest."),
    ] = "matches"

    def choose(self, public_log: PublicLog, records_log: PublicLog) -> PublicLog:
        return records_log if self.log == "records" else public_log


class CheckpointQuery(LogQuery, frozen=True):
    witnessed: Annotated[
        bool, Meta(description="The newest checkpoint that has cosignatures, with them.")
    ] = False


class LogLeavesQuery(LogQuery, frozen=True):
    start: LeafCount = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 1000
    stream: Stream | None = None


class InclusionQuery(LogQuery, frozen=True):
    index: LeafCount
    size: LeafCount


class ConsistencyQuery(LogQuery, frozen=True):
    old_size: LeafCount = field(name="from")
    new_size: LeafCount = field(name="to")


class LogHashes(Record, frozen=True):
    """The hashes of an RFC 6962 proof, in hex."""

    hashes: tuple[str, ...]


@get("/v1/log/key", media_type=TEXT)
async def get_log_key(
    params: Params[LogQuery], public_log: Part[PublicLog], records_log: Part[PublicLog]
) -> str:
    """The key that verifies the log's checkpoints. Keep it, for `podium verify --key`."""
    return await params.choose(public_log, records_log).key()


@get("/v1/log/checkpoint", media_type=TEXT, also=[404])
async def get_log_checkpoint(
    params: Params[CheckpointQuery], public_log: Part[PublicLog], records_log: Part[PublicLog]
) -> str:
    """The log's size and root hash, as a signed C2SP checkpoint.

    It waits briefly to cover all that has happened. With any `min_position`, even 0, it is
    refused rather than cover less. A `witnessed` one never waits, and is 404 if there is none.
    """
    log = params.choose(public_log, records_log)
    if params.witnessed:
        return await log.cosigned_checkpoint()
    return await log.checkpoint(fresh=params.min_position is not None)


@get("/v1/log/leaves")
async def list_log_leaves(
    params: Params[LogLeavesQuery], public_log: Part[PublicLog], records_log: Part[PublicLog]
) -> LogLeaves:
    """Signed leaves, from the index `start` on."""
    log = params.choose(public_log, records_log)
    if params.stream:
        return LogLeaves(await log.newest_of(params.stream, params.start, params.limit))
    return LogLeaves(await log.leaves(params.start, params.limit))


@get("/v1/log/inclusion")
async def prove_inclusion(
    params: Params[InclusionQuery], public_log: Part[PublicLog], records_log: Part[PublicLog]
) -> LogHashes:
    """The proof that leaf `index` is in the log of `size` leaves."""
    return LogHashes(
        await params.choose(public_log, records_log).inclusion(params.index, params.size)
    )


@get("/v1/log/consistency")
async def prove_consistency(
    params: Params[ConsistencyQuery], public_log: Part[PublicLog], records_log: Part[PublicLog]
) -> LogHashes:
    """The proof that the log of `to` leaves begins with the log of `from` leaves."""
    return LogHashes(
        await params.choose(public_log, records_log).consistency(params.old_size, params.new_size)
    )


router = Router(
    "/",
    tags=["log"],
    route_handlers=[
        get_log_key,
        get_log_checkpoint,
        list_log_leaves,
        prove_inclusion,
        prove_consistency,
    ],
)
