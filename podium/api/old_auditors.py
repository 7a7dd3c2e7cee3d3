"""Tells an auditor that knows only version 1 of the chart rules that it is too old.

The first release's `podium verify --all` works every chart out again by those rules, reads no
rulings, and would call an honest chart forged. It names no version, so it is known by how it asks.
The only refusal that it takes for "no verdict" is a 503 with a longer wait than it will accept.
"""

from typing import Any

from litestar import Request

from podium.services.refusals import Unavailable

_LONGER_THAN_IT_WAITS_SECONDS = 86_400
_ITS_QUERIES = ({"sort", "limit"}, {"sort", "limit", "around"})


def is_old_auditor(request: Request[Any, Any, Any]) -> bool:
    query = request.query_params
    return (
        has_its_headers(request)
        and set(query) - {"min_position", "cursor"} in _ITS_QUERIES
        and query["limit"] == ("1" if "around" in query else "1000")
    )


def has_its_headers(request: Request[Any, Any, Any]) -> bool:
    """Other programs on httpx accept compression, and today's auditor names itself."""
    headers = request.headers
    return (
        headers.get("user-agent", "").startswith("python-httpx/")
        and headers.get("accept-encoding") == "identity"
        and "authorization" not in headers
    )


def auditor_too_old() -> Unavailable:
    detail = (
        "This `podium verify` is too old: the server has rules or records that it does not know."
        " Use a newer Podium. Any other program should send a User-Agent of its own."
    )
    return Unavailable("auditor_too_old", detail, _LONGER_THAN_IT_WAITS_SECONDS)
