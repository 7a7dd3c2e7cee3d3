"""The stream `keys:<player>`: the keys that a player has registered, and those since retired."""

from collections.abc import Iterable, Mapping
from typing import Annotated

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from podium.domain.ledger.entry import Entry, Head, Sealed, Stamp, next_entry, seal, stream_id
from podium.domain.records import Record, Tagged
from podium.domain.refusals import NotFound, NotNow
from podium.domain.signing.ed25519 import PublicKey, has_signed, has_small_order
from podium.domain.signing.jws import BadSignature

KEYS = "keys"

KeyProof = Annotated[
    str,
    msgspec.Meta(
        pattern="^[0-9a-f]{128}$",
        max_length=128,
        description="The key's signature over `podium-key <player id>`, in lower-case hex.",
    ),
]
# This counts the first log's leaves that come before the entry in the ledger.
LogSize = Annotated[int, msgspec.Meta(ge=0)]


class RegisterKey(Tagged, frozen=True, tag="register_key"):
    public_key: PublicKey
    proof: KeyProof
    log_size: LogSize


class RetireKey(Tagged, frozen=True, tag="retire_key"):
    public_key: PublicKey
    log_size: LogSize


class KeyRegistered(Tagged, frozen=True, tag="key.registered"):
    """The player's commands may be signed with this key."""

    public_key: PublicKey


class KeyRetired(Tagged, frozen=True, tag="key.retired"):
    """The key signs nothing more."""

    public_key: PublicKey


KeyCommand = RegisterKey | RetireKey
KeyEvent = KeyRegistered | KeyRetired
KeyEntry = Entry[KeyCommand, KeyEvent]
decode_entry = msgspec.json.Decoder(KeyEntry).decode


class Place(Record, frozen=True):
    """Where an entry stands: in its stream, in time, and against the first log."""

    seq: int
    hash: str
    at: str
    log_size: int


class Keyring(Record, frozen=True):
    """One player's keys after `head`. A retired key stays in `registered`."""

    head: Head
    registered: Mapping[str, Place] = {}
    retired: Mapping[str, Place] = {}

    @property
    def player(self) -> str:
        return stream_id(self.head.stream)

    @property
    def in_use(self) -> set[str]:
        return self.registered.keys() - self.retired.keys()


def keys_stream(player: str) -> str:
    return f"{KEYS}:{player}"


def empty_keyring(player: str) -> Keyring:
    return Keyring(Head(keys_stream(player)))


def proof_for(secret: Ed25519PrivateKey, player: str) -> str:
    return secret.sign(_proof_text(player)).hex()


def decide(ring: Keyring, command: KeyCommand, stamp: Stamp) -> Sealed:
    """The entry that a command makes, or a refusal."""
    key = command.public_key
    event: KeyEvent
    if isinstance(command, RegisterKey):
        if key in ring.registered:
            raise NotNow(
                "key_used", "A key is registered once only, even if retired: make another."
            )
        if has_small_order(key):
            raise BadSignature("The key is of small order, so anyone could sign with it.")
        if not has_signed(key, _proof_text(ring.player), bytes.fromhex(command.proof)):
            wanted = _proof_text(ring.player).decode()
            raise BadSignature(f"`proof` is not this key's signature over `{wanted}`.")
        event = KeyRegistered(key)
    elif key in ring.in_use:
        event = KeyRetired(key)
    else:
        raise NotFound("The player has no such key in use.")
    return seal(ring.head, next_entry(ring.head, ring.player, command, [event], stamp))


def replay(ring: Keyring, entries: Iterable[Sealed]) -> Keyring:
    head, registered, retired = ring.head, dict(ring.registered), dict(ring.retired)
    for sealed in entries:
        entry = decode_entry(sealed.body)
        head, command = Head(entry.stream, entry.seq, sealed.hash, entry.at), entry.command
        places = registered if isinstance(command, RegisterKey) else retired
        places[command.public_key] = Place(entry.seq, sealed.hash, entry.at, command.log_size)
    return Keyring(head, registered, retired)


def _proof_text(player: str) -> bytes:
    return f"podium-key {player}".encode()
