"""The cards that each seat brings to a match (F3)."""

from collections.abc import Iterable, Sequence

from podium.domain.games.florence.cards import CARDS, CardSet
from podium.domain.games.florence.schemas import FlorenceFacts, FlorenceOptions
from podium.domain.matches.game import Entrant, Grant, Lineup, Pool
from podium.domain.refusals import Malformed


def card_set_of(lineup: Lineup[FlorenceOptions]) -> CardSet:
    card_set: CardSet = lineup.content[CARDS.name]
    return card_set


def gather_facts(lineup: Lineup[FlorenceOptions], entrants: Sequence[Entrant]) -> FlorenceFacts:
    card_set = card_set_of(lineup)
    return FlorenceFacts(tuple(_pool(card_set, entrant.grants) for entrant in entrants))


def _pool(card_set: CardSet, grants: Iterable[Grant]) -> Pool:
    """A grant may be of another version of the set, whose cards have since gone or become base."""
    collected: set[str] = set()
    cited = []
    for grant in sorted(grants, key=lambda grant: grant.entry.seq):
        added = set(filter(card_set.is_collectible, grant.cards)) - collected
        if grant.set == card_set.id and added:
            collected |= added
            cited.append(grant.entry)
    return Pool(tuple(sorted(collected)), tuple(cited))


def check_pools(card_set: CardSet, pools: Sequence[Pool], seats: int) -> None:
    if len(pools) != seats:
        raise Malformed(f"`facts` must have {seats} pools, one for each seat, not {len(pools)}.")
    for seat, pool in enumerate(pools):
        seen: set[str] = set()
        for card in pool.collected:
            if not card_set.is_collectible(card):
                raise Malformed(
                    f"The pool of seat {seat} has {card!r:.80}, "
                    f"which is not a card to collect in the set {card_set.id!r}."
                )
            if card in seen:
                raise Malformed(f"The pool of seat {seat} has {card!r} more than once.")
            seen.add(card)
