"""What a handler can name as parameters, beside Litestar's own `FromPath` and `JSONBody`."""

import hashlib
from functools import cache
from typing import Any, TypeAlias, TypeVar

import msgspec
from litestar import Request
from litestar.di import NamedDependency
from litestar.params import SkipValidation

from podium.api import parsing
from podium.api.access import Visitor
from podium.services.accounts.tokens import Caller
from podium.services.storage.idempotency import IdempotencyKey

T = TypeVar("T")

# A parameter such as `reader: Part[MatchReader]` gets the node's field of that name.
Part: TypeAlias = NamedDependency[SkipValidation[T]]
# The parameter `params: Params[PageQuery]` gets the query string, decoded into that struct.
Params: TypeAlias = NamedDependency[SkipValidation[T]]

_encode_sorted = msgspec.json.Encoder(order="sorted").encode
_decoder_for = cache(msgspec.json.Decoder)


class ApiRequest(Request[Visitor, None, Any]):
    """Litestar's request, which knows its caller and decodes its body strictly."""

    _data: object = None
    _bytes: bytes = b""

    @property
    def viewer(self) -> str | None:
        """The player whose secrets may be shown, or None for a spectator."""
        return self.user.viewer

    @property
    def caller(self) -> Caller:
        return self.user.required_caller()

    @property
    def player(self) -> str:
        return self.caller.player

    @property
    def idempotency_key(self) -> IdempotencyKey | None:
        return self.idempotency_key_with(self._data)

    def idempotency_key_with(self, body: object) -> IdempotencyKey | None:
        """A retry can span an upgrade, so a field that is added to a body defaults to `UNSET`."""
        key = self.headers.get("idempotency-key")
        if key is None:
            return None
        return idempotency_key_for(self.user, key, self.scope["path"], body)

    async def body(self) -> bytes:
        """An absent body reads as an empty object, so that optional fields need none."""
        if not self._bytes:
            declared_length = self.headers.get("content-length")
            self._bytes = await parsing.read_body(self.receive, declared_length) or b"{}"
        return self._bytes

    async def json(self) -> object:
        """Litestar calls this for a handler's `data`. Its own decoding takes "1" for a number."""
        data = self.route_handler.parsed_data_field
        assert data is not None, "only for handlers that take `data`"
        self._data = parsing.parse_body(await self.body(), _decoder_for(data.annotation))
        return self._data


def idempotency_key_for(visitor: Visitor, key: str, path: str, body: object) -> IdempotencyKey:
    parsing.check_idempotency_key(key)
    fingerprint = hashlib.sha256(_encode_sorted([path, body])).digest()
    return IdempotencyKey(visitor.player or "", key, fingerprint)
