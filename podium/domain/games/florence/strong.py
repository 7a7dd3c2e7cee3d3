"""The strong bot: it weighs each move against the best reply of the hand that it cannot see.

Playing a drawn card scores and leaves the hand as large as it was. So the bot draws while it wants
a longer match, and plays out its hand once its lead is worth keeping.
"""

from collections.abc import Iterable, Sequence

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.cards import JOLLY, FlorenceCard
from podium.domain.games.florence.casual import FlorenceTurn, lead_of, passing_wins
from podium.domain.games.florence.grid import cells_for, points, scoring_lines
from podium.domain.games.florence.odds import UnknownHand
from podium.domain.games.florence.pools import card_set_of
from podium.domain.games.florence.state import rival, with_item
from podium.domain.matches.chance import shuffled

# These limits bound the thinking time: a decision judges at most 65 tables, whatever the set.
MAX_PLAYS = 40
MAX_DRAWS = 12
MAX_CELLS_FOR_A_DRAW = 2
MAX_RIVAL_CARDS = 128

# These worths are in points.
WIN = 100.0
JOLLY_IN_HAND = 2.5
# A play from the hand brings the end nearer, which is good only with more than this lead.
SAFE_LEAD = 5
HASTE_PER_POINT = 0.1


def strong_bot(turn: FlorenceTurn) -> s.FlorenceAction:
    if passing_wins(turn):
        return s.FlorencePass()
    worths = _Outlook(turn).worths()
    return max(worths, key=worths.__getitem__)


class _Outlook:
    def __init__(self, turn: FlorenceTurn) -> None:
        view, other = turn.view, rival(turn.seat)
        self._turn = turn
        self._cards = card_set_of(turn.setup).cards
        self._grid = tuple(self._cards[card] if card else None for card in view.table)
        self._hand = view.hand or ()
        self._lead = lead_of(turn)
        unseen = self._unseen(other, view.played[other], MAX_RIVAL_CARDS)
        self._rival_hand = UnknownHand(unseen, view.hand_sizes[other])
        self._no_play = -self._rival_hand.best_score(self._grid)

    def worths(self) -> dict[s.FlorenceAction, float]:
        """The promising actions, each with the points that it should gain on the rival."""
        actions = self._turn.legal_actions()
        plays = [action for action in actions if isinstance(action, s.FlorencePlay)]
        plays.sort(key=lambda play: -self._net_gain(self._cards[play.card], play.cell))
        worths: dict[s.FlorenceAction, float] = {
            play: self._play_now(self._cards[play.card], play.cell) for play in plays[:MAX_PLAYS]
        }
        if s.FlorenceDraw() in actions:
            worths[s.FlorenceDraw()] = self._draw()
        # After a pass with no draw, the rival can end the match by passing too (F9).
        offers_the_end = not self._turn.view.drew and self._lead <= 0
        worths[s.FlorencePass()] = self._no_play - (WIN if offers_the_end else 0)
        return worths

    def _play_now(self, card: FlorenceCard, cell: int) -> float:
        if len(self._hand) == 1:
            margin = self._lead + self._gain(card, cell)
            return 0 if margin == 0 else WIN if margin > 0 else -2 * WIN
        haste = 0 if self._turn.view.drew else HASTE_PER_POINT * (self._lead - SAFE_LEAD)
        return self._play(card, cell) + haste

    def _draw(self) -> float:
        seat = self._turn.seat
        draws = self._unseen(seat, (*self._turn.view.played[seat], *self._hand), MAX_DRAWS)
        return sum(map(self._after_drawing, draws)) / len(draws)

    def _after_drawing(self, card: FlorenceCard) -> float:
        cells = sorted(cells_for(self._grid, card), key=lambda cell: -self._gain(card, cell))
        plays = (self._play(card, cell) for cell in cells[:MAX_CELLS_FOR_A_DRAW])
        return max([self._no_play, *plays])

    def _play(self, card: FlorenceCard, cell: int) -> float:
        reply = self._rival_hand.best_score(with_item(self._grid, cell, card))
        return self._net_gain(card, cell) - reply

    def _net_gain(self, card: FlorenceCard, cell: int) -> float:
        # A jolly is worth less and less to keep over the hand's last four cards.
        kept = JOLLY_IN_HAND * min(1, (len(self._hand) - 1) / 4) if card.category == JOLLY else 0
        return self._gain(card, cell) - kept

    def _gain(self, card: FlorenceCard, cell: int) -> int:
        return points(scoring_lines(self._grid, card, cell))

    def _unseen(self, seat: int, seen: Iterable[str], most: int) -> Sequence[FlorenceCard]:
        """The cards of a seat's pool that have not shown up, or a sample of `most` of them."""
        setup, gone = self._turn.setup, set(seen)
        pool = card_set_of(setup).pool(setup.facts.pools[seat].collected)
        cards = [self._cards[card] for card in pool if card not in gone]
        return cards if len(cards) <= most else shuffled(cards, self._turn.luck)[:most]
