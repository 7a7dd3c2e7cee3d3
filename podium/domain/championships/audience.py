"""Who is told of an entry of a championship, on their own stream or by their webhooks."""

from collections.abc import Sequence

from podium.domain.championships.state import Championship
from podium.domain.records import JsonObject

_FOR_EVERYONE = {f"championship.{name}" for name in ("created", "started", "paired", "ended")}


def audience_of(now: Championship, actor: str, events: Sequence[JsonObject]) -> set[str]:
    """A tournament can be large, so most of its entries go only to those whom they are about."""
    people = now.people()
    told = {actor, now.creator, *(event.get("player") for event in events)}
    if not now.terms.is_tournament or any(event["type"] in _FOR_EVERYONE for event in events):
        return set(filter(None, (*told, *people)))
    for event in events:
        if "entrant" in event:
            told.add(people[event["entrant"]])
        if "fixture" in event and event["fixture"] < len(now.meetings):
            told.update(people[n] for n in now.meetings[event["fixture"]].entrants)
    return set(filter(None, told))
