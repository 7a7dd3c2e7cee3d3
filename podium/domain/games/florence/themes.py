"""A check on card sets that are being added. Sets that matches have pinned are spared it."""

import unicodedata
from collections import Counter

from podium.domain.games.florence.cards import CardSet, FlorenceCard
from podium.domain.refusals import BadContent


def check_themes(card_set: CardSet) -> None:
    """Two spellings of a theme look alike to players, and would never make a trio."""
    themed = [(card.theme, card) for card in card_set.cards.values() if card.theme]
    uses = Counter(theme for theme, _ in themed)
    usual: dict[str, tuple[str, FlorenceCard]] = {}
    # The commonest spelling comes first, so that the odd one is blamed.
    for theme, card in sorted(themed, key=lambda pair: -uses[pair[0]]):
        spelling, other = usual.setdefault(_likeness(theme), (theme, card))
        if theme != spelling:
            raise BadContent(
                f"Card {card.id!r} has the theme {theme!r}, and card {other.id!r} has"
                f" {spelling!r}. They differ only in case or spacing: spell both one way."
            )


def _likeness(theme: str) -> str:
    letters = unicodedata.normalize("NFKC", theme).casefold()
    return "".join(each for each in letters if each.isprintable() and each != " ")
