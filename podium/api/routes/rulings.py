"""What the operator has ruled."""

from typing import Annotated

from litestar import Router, get
from msgspec import Meta

from podium.api.parsing import PageQuery
from podium.api.requests import Params, Part
from podium.domain.replies.results import ShownRuling
from podium.domain.shapes import Page
from podium.services.cursors import page_of, position_in
from podium.services.moderation.ruling_reader import RulingReader
from podium.services.storage.ledger import LAST_SEQ


class RulingsQuery(PageQuery, frozen=True):
    after: Annotated[int, Meta(ge=0, le=LAST_SEQ, description="Only those with a later `seq`.")] = 0


@get("/v1/rulings")
async def list_rulings(
    params: Params[RulingsQuery], rulings: Part[RulingReader]
) -> Page[ShownRuling]:
    """Every void match, revocation of cards and change to who is on the charts, oldest first.

    Each is an entry of the stream `rulings`, and has a leaf in the log `records`.
    """
    after = position_in(params.cursor) or params.after
    found = await rulings.listed(after, params.limit + 1)
    return page_of(found, params.limit, lambda ruling: ruling.seq)


router = Router("/", tags=["log"], route_handlers=[list_rulings])
