"""Collections for simulated players, each described by the sites that its owner has visited."""

from collections import Counter
from collections.abc import Sequence

from podium.domain.games.florence.cards import AGES, CardSet, FlorenceSite
from podium.domain.matches.chance import SeededChance, shuffled
from podium.domain.matches.game import Entrant, Grant, GrantRef
from podium.domain.refusals import Malformed


def collector(card_set: CardSet, itinerary: str, seed: str) -> Entrant:
    """An itinerary is `none`, `all`, a colour, a number of sites, or sites' ids joined by `+`."""
    sites = _sites(card_set, itinerary, seed)
    cards = tuple(card for site in sites for card in site.cards)
    return Entrant(None, (Grant(card_set.id, cards, GrantRef("player:simulated", 1, "")),))


def main_age(card_set: CardSet, site: FlorenceSite) -> str | None:
    """The colour that most of a site's cards have. Of equals, the first that it lists counts."""
    colors = Counter(card_set.cards[card].color for card in site.cards)
    return next((color for color, _ in colors.most_common() if color in AGES), None)


def _sites(card_set: CardSet, itinerary: str, seed: str) -> Sequence[FlorenceSite]:
    every, word = list(card_set.sites.values()), itinerary.lower()
    if word in ("none", "all"):
        return every if word == "all" else []
    if word in AGES:
        return [site for site in every if main_age(card_set, site) == word]
    if word in map(str, range(len(every) + 1)):
        return shuffled(every, SeededChance(seed.encode()))[: int(word)]
    for site in itinerary.split("+"):
        if site not in card_set.sites:
            raise Malformed(
                f"{site!r:.80} is no collection. Choose none, all, {', '.join(AGES)}, a number of"
                f" sites up to {len(every)}, or sites joined by +: {', '.join(card_set.sites)}."
            )
    return [card_set.sites[site] for site in itinerary.split("+")]
