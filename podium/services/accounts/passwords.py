"""Argon2id, on a thread of its own so that a flood of sign-ins cannot stall play."""

import asyncio
import secrets
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher, Type
from argon2.exceptions import VerifyMismatchError
from argon2.low_level import hash_secret_raw

from podium.services.accounts.minting import SECRET_BYTES
from podium.services.refusals import overloaded

T = TypeVar("T")

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 256

_PASSES, _MEMORY_KIB, _LANES = 2, 19 * 1024, 1
_MAX_WAITING = 64
_hasher = PasswordHasher(_PASSES, _MEMORY_KIB, _LANES)


class Passwords:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="argon2")
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._off_the_loop(lambda: _hasher.hash(_typed(password)))

    async def matches(self, stored: str | None, password: str) -> bool:
        return await self._off_the_loop(lambda: _matches(stored, password))

    async def derive(self, password: str, salt: bytes) -> bytes:
        """A secret from which the password is as hard to guess as from its stored hash."""
        return await self._off_the_loop(
            lambda: hash_secret_raw(
                _typed(password),
                salt,
                time_cost=_PASSES,
                memory_cost=_MEMORY_KIB,
                parallelism=_LANES,
                hash_len=SECRET_BYTES,
                type=Type.ID,
            )
        )

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _off_the_loop(self, work: Callable[[], T]) -> T:
        if self._waiting >= _MAX_WAITING:
            raise overloaded()
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        finally:
            self._waiting -= 1


def _typed(password: str) -> bytes:
    """Two keyboards may encode the same letters differently."""
    return unicodedata.normalize("NFKC", password).encode()


def _matches(stored: str | None, password: str) -> bool:
    if stored is None:
        # This is as much work as a real check, so that the time taken tells nothing.
        _hasher.hash(secrets.token_bytes(SECRET_BYTES))
        return False
    try:
        return _hasher.verify(stored, _typed(password))
    except VerifyMismatchError:
        return False
