"""What a driver can do."""

from typing import Annotated

from msgspec import Meta

from podium.domain.records import Tagged

# The range is wider than the rules allow, so that the refusal of a seventh gear names its rule.
Number = Annotated[int, Meta(ge=-1000, le=1000)]
SpaceName = Annotated[str, Meta(max_length=64)]


class ElfGear(Tagged, frozen=True, tag="elf.gear"):
    """Secretly choose this round's gear: 1 to 6, and not one of your face-up cards."""

    gear: Number


class ElfRoll(Tagged, frozen=True, tag="elf.roll"):
    """Roll 1 to 6 dice; in the advanced game, as many as your gear."""

    dice: Number


class ElfReroll(Tagged, frozen=True, tag="elf.reroll"):
    """Roll again the dice that show these faces."""

    faces: Annotated[tuple[Number, ...], Meta(max_length=32)]


class ElfMove(Tagged, frozen=True, tag="elf.move"):
    """Drive through these spaces. A route that spins out may end at the spin-out."""

    path: Annotated[tuple[SpaceName, ...], Meta(max_length=32)]


class ElfVroom(Tagged, frozen=True, tag="elf.vroom"):
    """Spend a full Boost on another turn at once, or keep it."""

    take: bool


ElfAction = ElfGear | ElfRoll | ElfReroll | ElfMove | ElfVroom
