"""Entries and their hash chain, the same for every kind of stream."""

import hashlib
from collections.abc import Sequence
from typing import Generic, TypeVar

import msgspec

from podium.domain.ledger.canonical import canonical_json
from podium.domain.records import Record

Command = TypeVar("Command")
Event = TypeVar("Event")

FORMAT_VERSION = 1
ENGINE = "engine"
NO_HASH = "0" * 64


class Entry(Record, Generic[Command, Event], frozen=True):
    """One accepted command and its events: all that the entry's hash covers."""

    v: int
    stream: str
    seq: int
    at: str
    actor: str
    command: Command
    events: Sequence[Event]
    salt: str


class Stamp(Record, frozen=True):
    """What the outside world adds to a command: the time, and 32 random hex digits."""

    at: str
    salt: str


class Head(Record, frozen=True):
    """The end of a stream. With `seq` 0 the stream is empty."""

    stream: str
    seq: int = 0
    hash: str = NO_HASH
    at: str = ""


class Sealed(Record, frozen=True):
    """An entry as it is stored: `body` is its canonical JSON without `hash`."""

    stream: str
    seq: int
    body: bytes
    hash: str

    def with_hash(self) -> msgspec.Raw:
        """The entry as an export shows it."""
        return msgspec.Raw(b'%b,"hash":"%b"}' % (self.body[:-1], self.hash.encode()))


def chain_hash(previous: str, body: bytes) -> str:
    return hashlib.sha256(bytes.fromhex(previous) + body).hexdigest()


def next_entry(
    head: Head, actor: str, command: Command, events: Sequence[Event], stamp: Stamp
) -> Entry[Command, Event]:
    # Nodes' clocks differ, and `at` never decreases.
    at = max(stamp.at, head.at)
    return Entry(FORMAT_VERSION, head.stream, head.seq + 1, at, actor, command, events, stamp.salt)


def seal(head: Head, entry: Entry[Command, Event]) -> Sealed:
    body = canonical_json(entry)
    return Sealed(entry.stream, entry.seq, body, chain_hash(head.hash, body))


def match_stream(match_id: str) -> str:
    return f"match:{match_id}"


def player_stream(player_id: str) -> str:
    return f"player:{player_id}"


def stream_id(stream: str) -> str:
    return stream.partition(":")[2]
