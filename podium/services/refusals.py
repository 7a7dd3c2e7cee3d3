"""Refusals that come from running a service, beside those of the rules."""

from podium.domain import error_codes
from podium.domain.refusals import Refusal


class Unauthorized(Refusal):
    codes = error_codes.UNAUTHORIZED

    def __init__(self, detail: str, code: str = "unauthorized") -> None:
        super().__init__(code, detail)


class TooLarge(Refusal):
    codes = error_codes.BODY_TOO_LARGE

    def __init__(self, detail: str) -> None:
        super().__init__("too_large", detail)


class TryLater(Refusal):
    def __init__(self, code: str, detail: str, retry_after_s: int = 1) -> None:
        super().__init__(code, detail, retry_after_s=retry_after_s)
        self.retry_after_s = retry_after_s


class TooMany(TryLater):
    """The caller has reached one of their limits."""

    codes = error_codes.TOO_MANY


class Unavailable(TryLater):
    """The service cannot answer now, through no fault of the caller."""

    codes = error_codes.UNAVAILABLE


class UnknownRules(Unavailable):
    """This node lacks a game or a version of its rules. Another node may have it."""

    def __init__(self, game: str, rules: int | None = None) -> None:
        lacking = game if rules is None else f"version {rules} of {game}"
        detail = f"This node does not know {lacking}: try again shortly."
        super().__init__("unknown_rules", detail, retry_after_s=5)


def account_erased() -> Unauthorized:
    return Unauthorized("This account has been erased.")


def overloaded() -> Unavailable:
    return Unavailable("overloaded", "The service is at its limit: try again shortly.")
