"""The document's error responses, one for each status in the registry of error codes."""

from http import HTTPStatus

from podium.api.problems import PROBLEM_JSON
from podium.domain.error_codes import ERROR_CODES
from podium.domain.records import JsonObject

CODES = {codes.status: codes.listed for codes in ERROR_CODES if codes.listed}
_RETRY_AFTER = {"description": "Seconds to wait.", "schema": {"type": "integer"}}


def response_name(status: int) -> str:
    return f"Problem{status}"


def problem_response(status: int, problem: JsonObject) -> JsonObject:
    codes = CODES[status]
    meanings = "\n".join(f"- `{code}`: {meaning}" for code, meaning in codes.items())
    response: JsonObject = {
        "description": f"{HTTPStatus(status).phrase}. Over all routes, `code` is:\n\n{meanings}",
        "x-codes": list(codes),
        "content": {PROBLEM_JSON: {"schema": problem}},
    }
    if status in (429, 503):
        response["headers"] = {"Retry-After": _RETRY_AFTER}
    return response
