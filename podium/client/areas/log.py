"""The public logs, as the server tells of them. `podium verify --all` checks what it tells."""

from collections.abc import Iterator

from podium.client.session import Session
from podium.domain.log.records import LogName
from podium.domain.replies.log import LogLeaves


class Log:
    def __init__(self, session: Session) -> None:
        self._http = session.http

    def key(self, log: LogName = "matches") -> str:
        """Keep the first log's, and give it to later clients as `log_key`."""
        return self._http.send("GET", "/log/key", params={"log": log}).decode(errors="replace")

    def leaves(self, log: LogName = "matches", *, start: int = 0) -> Iterator[str]:
        """The signed leaves from the index `start` on, each `<kind> <stream> <seq> <hash>`."""
        while items := self._http.get("/log/leaves", LogLeaves, log=log, start=start).items:
            yield from items
            start += len(items)

    def leaves_of(self, stream: str, log: LogName = "matches") -> list[str]:
        """The newest 1,000 signed leaves of one stream, such as `championship:ID`."""
        return self._http.get("/log/leaves", LogLeaves, log=log, stream=stream).items
