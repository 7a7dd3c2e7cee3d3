"""Why a request is turned down. Each kind names its group in the registry of error codes."""

from typing import ClassVar

from podium.domain import error_codes


class Refusal(Exception):
    """`code` is stable for clients, and `detail` tells a person what to do.

    An installed game may use a code of its own, which is sent with the status of its kind.
    """

    codes: ClassVar[error_codes.ErrorCodes] = error_codes.AGAINST_RULES

    def __init__(self, code: str, detail: str, **facts: int | str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.facts = facts


class Malformed(Refusal):
    """The request is of the wrong shape, or a value is out of range."""

    codes = error_codes.MALFORMED

    def __init__(self, detail: str, code: str = "malformed") -> None:
        super().__init__(code, detail)


class Forbidden(Refusal):
    """The actor has no right to do this."""

    codes = error_codes.FORBIDDEN


class NotFound(Refusal):
    codes = error_codes.NOT_FOUND

    def __init__(self, detail: str) -> None:
        super().__init__("not_found", detail)


class NotNow(Refusal):
    """The request could be fine at another moment."""

    codes = error_codes.NOT_NOW


class AgainstRules(Refusal):
    """The request is well formed, and a rule forbids it."""


class IllegalAction(AgainstRules):
    """A game's refusal of an action. The detail says what to do and `rule` names the ruling."""

    def __init__(self, rule: str, detail: str) -> None:
        super().__init__("illegal_action", f"{detail} (rule {rule})", rule=rule)


class BadContent(Malformed):
    """A track, card set or other content has a mistake, which the detail names."""

    def __init__(self, detail: str) -> None:
        super().__init__(detail, code="bad_content")
