"""Every error, as an RFC 9457 problem with a stable code."""

from http import HTTPStatus
from typing import Annotated

from litestar.exceptions import HTTPException
from msgspec import UNSET, Meta, UnsetType, convert

from podium.api.replies import Reply, encode_json
from podium.domain.records import Record
from podium.domain.refusals import Refusal
from podium.services.refusals import overloaded
from podium.services.runtime.logs import log
from podium.services.storage.ledger import Conflict

PROBLEM_JSON = "application/problem+json"

_ROUTING = {
    404: ("not_found", "There is no such route: `/docs` lists them."),
    405: ("method_not_allowed", "The route does not take that method: see the `Allow` header."),
}


class Problem(Record, frozen=True):
    """An error. `code` is stable, and `detail` says what to do."""

    type: str
    title: str
    status: int
    code: Annotated[
        str,
        Meta(description="Each error response lists the codes of its status. More may be added."),
    ]
    detail: str
    rule: Annotated[
        str | UnsetType,
        Meta(description="With `illegal_action`: the id of the rule that it breaks."),
    ] = UNSET
    distance_m: Annotated[
        int | UnsetType, Meta(description="With a refused check-in: how far it was from the site.")
    ] = UNSET
    retry_after_s: Annotated[
        int | UnsetType, Meta(description="Seconds to wait before trying again.")
    ] = UNSET


def problem_for(error: Exception, request_id: str | None = None) -> Problem:
    if isinstance(error, Conflict):
        error = overloaded()
    facts: dict[str, int | str] = {}
    if isinstance(error, Refusal):
        status = error.codes.status
        code, detail, facts = error.code, error.detail, error.facts
    elif isinstance(error, HTTPException) and error.status_code < 500:
        status = error.status_code
        code, detail = _ROUTING.get(status, ("malformed", error.detail))
    else:
        log.error("request.failed", request=request_id, exc_info=error)
        status, code, detail = 500, "internal_error", "The fault is ours, and has been logged."
    fields = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    return convert({**fields, "code": code, "detail": detail, **facts}, Problem)


def problem_reply(problem: Problem) -> Reply:
    headers = {}
    if problem.status == 401:
        headers["www-authenticate"] = "Bearer"
    if problem.retry_after_s is not UNSET:
        headers["retry-after"] = str(problem.retry_after_s)
    return Reply(encode_json(problem), problem.status, PROBLEM_JSON, headers)
