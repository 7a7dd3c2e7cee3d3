"""The registry of error codes: each one's HTTP status, and what it means.

A kind of refusal takes its status from a group here, and the OpenAPI document lists the groups.
To add a code, write it in the group of the kind that raises it. A test fails until you do.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ErrorCodes:
    """The codes that share a status, each with its meaning.

    The OpenAPI document promises those that are `listed`. The `unlisted` ones are no route's own
    answer: most reach only an audit, the engine or the command line.
    """

    status: int
    listed: Mapping[str, str] = field(default_factory=dict)
    unlisted: Mapping[str, str] = field(default_factory=dict)


MALFORMED = ErrorCodes(
    status=400,
    listed={
        "malformed": "a field or parameter is unknown, of the wrong type, or out of range",
        "unknown_game": "this server has no such game",
        "unknown_content": "the game has no such track, card set or driver",
        "address_not_allowed": "this server does not call a webhook at that address",
        "unknown_player": "the player that you invite or filter by does not exist",
    },
    unlisted={
        "bad_content": "a track, card set or other document has a mistake",
        "bad_note": "a signed note, checkpoint or key is not well formed",
        "not_a_circuit": "the outline cannot be made into a track",
        "unreadable": "the file is no export that this build can judge",
    },
)
UNAUTHORIZED = ErrorCodes(
    status=401,
    listed={
        "unauthorized": "the token or ticket is missing, wrong or no longer good",
        "wrong_credentials": "no account has that name and password",
    },
)
FORBIDDEN = ErrorCodes(
    status=403,
    listed={
        "insufficient_scope": "the token lacks the scope that this needs",
        "invitee_banned": "a player whom you invite is banned",
        "banned": "the operator has banned the account, which can only read and erase itself",
        "not_your_seat": "the seat or invitation is someone else's",
        "not_your_match": "only the match's creator may do this",
        "not_your_championship": "only the championship's creator may do this",
        "not_invited": "every free place is kept for someone else",
        "unrated_only": "a bot account cannot play rated",
        "wrong_join_code": "it is private, and `code` is missing or wrong",
        "blocked": "one of you has blocked the other",
        "not_an_entrant": "you have no place in the championship",
        "wrong_password": "`old_password` is not the present password",
    },
    unlisted={
        "not_a_player": "only a player may do this",
        "not_the_engine": "only the engine may do this",
    },
)
NOT_FOUND = ErrorCodes(status=404, listed={"not_found": "nothing has that id"})
WRONG_METHOD = ErrorCodes(
    status=405, unlisted={"method_not_allowed": "the route does not take that method"}
)
TOO_SLOW = ErrorCodes(
    status=408, listed={"too_slow": "the request did not arrive whole within 10 seconds"}
)
NOT_NOW = ErrorCodes(
    status=409,
    listed={
        "not_your_turn": "`to_act` does not list your seat",
        "stale_decision": "that choice has been made already",
        "match_not_started": "the match is still waiting for players",
        "match_started": "the seats can no longer change",
        "dealing": "the start waits for a fair deal, and takes only one `stir` from each person",
        "match_full": "no seat is free",
        "match_over": "the match takes no more commands",
        "match_not_over": "this is shown only once the match is over",
        "already_seated": "you have a seat in the match",
        "already_resigned": "you have resigned from the match",
        "already_queued": "you are in the queue for this game",
        "already_matched": "the queue has found you a match",
        "already_entered": "you have a place in the championship",
        "already_withdrawn": "you have withdrawn from the championship",
        "championship_full": "no place is free",
        "championship_started": "the entrants can no longer change",
        "not_a_tournament": "a series or a round robin has no such command",
        "too_few_entrants": "a tournament needs two entrants to start",
        "nobody_to_remove": "the place is empty, or its entrant has been removed",
        "championship_over": "the championship takes no more commands",
        "export_too_large": "export the championship's matches one by one",
        "damaged_record": "the stored entries cannot be replayed; an audit says what is wrong",
        "unreadable": "this server cannot judge the export",
        "key_used": "the key has been retired, and cannot come back",
        "name_taken": "that name is reserved, or is or looks like another player's",
        "webhook_exists": "the app has its one webhook already",
        "account_changed": "the password or the token changed during the request",
    },
    unlisted={
        "match_exists": "the match has been created already",
        "seats_free": "a match cannot start with a free seat",
        "clock_running": "the seat's clock has not run out",
        "championship_exists": "the championship has been created already",
        "fixture_not_ready": "it is not that fixture's turn",
        "fixture_not_in_play": "the fixture is not waiting for that match",
    },
)
BODY_TOO_LARGE = ErrorCodes(status=413, listed={"too_large": "the body is over 64 KiB"})
AGAINST_RULES = ErrorCodes(
    status=422,
    listed={
        "illegal_action": "the action breaks the game's `rule`",
        "bad_signature": "a signature does not hold, or one that was promised is missing",
        "idempotency_key_reused": "the key was used for another request",
        "too_far": "the check-in is `distance_m` from the site, outside its radius",
        "inaccurate": "the position is not accurate enough",
        "too_fast": "the last check-in was too far away: wait `retry_after_s`",
    },
    unlisted={
        "backup": "a backup cannot be made or restored",
        "bad_game": "an installed game cannot be hosted",
        "start_failed": "the node could not start",
    },
)
TOO_MANY = ErrorCodes(
    status=429,
    listed={
        "rate_limited": "too many requests",
        "too_many_matches": "you have too many open matches",
        "too_many_championships": "you have too many open championships",
        "too_many_invitations": "that player has too many open invitations from you",
        "too_many_blocks": "you have blocked too many players",
        "too_many_keys": "you have too many signing keys",
        "too_many_streams": "you have too many open streams",
        "too_many_apps": "you have registered too many apps",
        "too_many_webhooks": "you have too many webhooks",
        "too_many_tokens": "you have too many tokens",
    },
)
HEAD_TOO_LARGE = ErrorCodes(
    status=431, listed={"too_large": "the request's line and headers are over 64 KiB"}
)
OUR_FAULT = ErrorCodes(
    status=500, unlisted={"internal_error": "the fault is ours, and has been logged"}
)
UNAVAILABLE = ErrorCodes(
    status=503,
    listed={
        "overloaded": "the service is at its limit",
        "database_away": "the database is not answering",
        "database_full": "the database's disk is full",
        "catching_up": "this read has yet to reach `min_position`",
        "shutting_down": "this node is stopping",
        "auditor_too_old": "this `podium verify --all` does not know the server's rules or records",
        "unknown_rules": "this node lacks the game or its rules version",
        "log_unsigned": "the public log has no checkpoint for this yet",
        "log_stopped": "the public log has stopped signing",
        "cut_short": "the last line of a long reply that ended early",
    },
    unlisted={
        "log_key": "the public log's key cannot be used",
        "not_utf8": "the database does not store its text as UTF-8",
    },
)

ERROR_CODES = (
    MALFORMED,
    UNAUTHORIZED,
    FORBIDDEN,
    NOT_FOUND,
    WRONG_METHOD,
    TOO_SLOW,
    NOT_NOW,
    BODY_TOO_LARGE,
    AGAINST_RULES,
    TOO_MANY,
    HEAD_TOO_LARGE,
    OUR_FAULT,
    UNAVAILABLE,
)
