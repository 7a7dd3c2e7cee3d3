"""Serves as plain HTTP/1.1 a request that offers another protocol, as Java's client does."""

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class UpgradeDecliningHttp(HttpToolsProtocol):
    """Parses a request a second time, without its `Upgrade` header, unless it opens a WebSocket.

    Otherwise the parser takes the body for the start of the new protocol, and uvicorn drops it.
    """

    _head_without_offer = b""

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        except httptools.HttpParserUpgrade as stop:
            if head := self._head_without_offer:
                self._head_without_offer = b""
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
                UpgradeDecliningHttp.data_received(self, head + data[stop.args[0] :])
            elif self._should_upgrade():
                self.handle_websocket_upgrade()

    def on_headers_complete(self) -> None:
        parser = self.parser
        offered = parser.should_upgrade() and b"upgrade" in dict(self.headers)
        if offered and not self._should_upgrade():
            version = parser.get_http_version().encode()
            start = b"%b %b HTTP/%b" % (parser.get_method(), self.url, version)
            kept = (b": ".join(header) for header in self.headers if header[0] != b"upgrade")
            self._head_without_offer = b"\r\n".join((start, *kept, b"\r\n"))
        else:
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self._head_without_offer:
            super().on_message_complete()
