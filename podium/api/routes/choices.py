"""What the moves that are open to a seat would mean."""

from collections.abc import Sequence
from functools import partial

from litestar import Response, Router, get
from litestar.params import FromPath

from podium.api.access import VIEWER
from podium.api.replies import with_etag
from podium.api.requests import ApiRequest, Params, Part
from podium.api.routes.replays import MatchQuery
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.choices import choices
from podium.domain.matches.game import ExplainedAction, Turn
from podium.domain.replies.matches import MatchChoices
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore
from podium.services.runtime.pace import Pace


@get("/v1/matches/{match_id:str}/choices", guards=[VIEWER], also=[304, 409])
async def list_choices(
    request: ApiRequest,
    match_id: FromPath[str],
    params: Params[MatchQuery],
    reader: Part[MatchReader],
    store: Part[MatchStore],
    pace: Part[Pace],
) -> Response[MatchChoices]:
    """Each of your legal actions in plain words, with its certain consequences and its odds.

    It is worked out from your own view, so it shows no future draw and no rival's secret.
    """
    read = partial(reader.view, match_id, request.viewer, params.at, params.seat)
    view = await (read() if params.at is None else pace.first_turn(request.user.party, read))
    items: Sequence[ExplainedAction] = ()
    if view.legal_actions and view.you is not None:
        match = (await store.current(match_id)).match
        assert match.setup is not None
        luck = SeededChance(b"")
        turn = Turn(match.setup, view.you, view.state, lambda: view.legal_actions, luck)
        items = choices(match.edition, turn)
    reply = MatchChoices(view.game, view.seq, view.decision, items)
    return with_etag(request, reply, headers={"vary": "Authorization"})


router = Router("/", tags=["matches"], route_handlers=[list_choices])
