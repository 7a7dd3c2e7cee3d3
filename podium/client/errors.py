"""What can go wrong between a client and a server."""

from podium.domain.audit import Report
from podium.domain.records import JsonObject


class ClientError(Exception):
    """The base of the errors below."""


class Refused(ClientError):
    """The server said no. `problem` is its whole answer, with facts such as `distance_m`."""

    def __init__(self, status: int, code: str, detail: str, problem: JsonObject) -> None:
        super().__init__(status, code, detail, problem)
        self.status = status
        self.code = code
        self.detail = detail
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.detail} ({self.status} {self.code})" if self.code else self.detail


class Unreachable(ClientError):
    """No reply came in time. A command may or may not have been stored."""


class BadReply(ClientError):
    """The reply is not what a Podium server sends, or is too long."""


class Rewound(ClientError):
    """A failover or a restore has lost what a stream has already given."""


class Forged(ClientError):
    """A match's export fails its audit, or is not the match that this client was shown."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        failure = self.report.failure
        assert failure is not None
        entry = f" at entry {failure.seq}" if failure.seq else ""
        return f"{failure.stream} fails the check `{failure.check}`{entry}: {failure.reason}"
