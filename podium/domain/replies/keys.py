"""A player's signing keys."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from podium.domain.records import JsonObject, Record
from podium.domain.shapes import Instant
from podium.domain.signing.ed25519 import PublicKey


class PlayerKey(Record, frozen=True):
    """A key that signs a player's commands, or did until it was retired."""

    public_key: PublicKey
    registered_at: Instant
    retired_at: Instant | None
    entries: Annotated[
        list[JsonObject], Meta(description="The entries that registered and retired it, whole.")
    ]
    label: Annotated[str | UnsetType, Meta(description="Shown to the key's owner alone.")] = UNSET
