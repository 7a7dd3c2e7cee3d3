"""What each legal action means. It is worked out from a `Turn`, so it can give away no secret."""

from collections.abc import Sequence
from typing import Any

import msgspec

from podium.domain.matches.game import Edition, ExplainedAction, Turn


def choices(edition: Edition, turn: Turn[Any, Any, Any, Any]) -> Sequence[ExplainedAction]:
    """Each of the turn's legal actions, in order, with its label and its consequences."""
    if edition.explain:
        return edition.explain(turn)
    return [plainly(action) for action in turn.legal_actions()]


def plainly(action: object) -> ExplainedAction:
    """A label made of an action's own type and fields, such as "Bid (wear 2)"."""
    fields = msgspec.to_builtins(action)
    verb = str(fields.pop("type")).rpartition(".")[2].replace("_", " ").capitalize()
    details = ", ".join(
        f"{name.replace('_', ' ')} {msgspec.json.encode(value).decode()}"
        for name, value in fields.items()
    )
    return ExplainedAction(action, f"{verb} ({details})" if details else verb)


def counted(number: int, one: str, several: str | None = None) -> str:
    return f"{number} {one if number == 1 else several or one + 's'}"


def lane_name(lane: int, lanes: int) -> str:
    """`lane` counts from 0 on the driver's left, on a road that has so many `lanes`."""
    sides = {2: ("left", "right"), 3: ("left", "middle", "right")}.get(lanes)
    return f"the {sides[lane]} lane" if sides else f"lane {lane + 1}"
