"""The casual bot: the most points now, with no thought for the reply."""

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.cards import JOLLY
from podium.domain.games.florence.grid import points, scoring_lines
from podium.domain.games.florence.pools import card_set_of
from podium.domain.games.florence.state import rival
from podium.domain.matches.game import Turn

FlorenceTurn = Turn[s.FlorenceOptions, s.FlorenceFacts, s.FlorenceView, s.FlorenceAction]


def lead_of(turn: FlorenceTurn) -> int:
    return turn.view.scores[turn.seat] - turn.view.scores[rival(turn.seat)]


def passing_wins(turn: FlorenceTurn) -> bool:
    """Whether a pass would end the match with this seat ahead (F9)."""
    return turn.view.idle_passes > 0 and not turn.view.drew and lead_of(turn) > 0


def casual_bot(turn: FlorenceTurn) -> s.FlorenceAction:
    if passing_wins(turn):
        return s.FlorencePass()
    cards = card_set_of(turn.setup).cards
    grid = [cards[card] if card else None for card in turn.view.table]
    actions = turn.legal_actions()
    gains = {
        action: points(scoring_lines(grid, cards[action.card], action.cell))
        for action in actions
        if isinstance(action, s.FlorencePlay)
    }
    if turn.view.hand_sizes[turn.seat] == 1:
        # The last card ends the match, so it stays in hand if that would lose.
        gains = {play: gain for play, gain in gains.items() if lead_of(turn) + gain >= 0}
    if not gains:
        return s.FlorenceDraw() if s.FlorenceDraw() in actions else s.FlorencePass()

    def merit(play: s.FlorencePlay) -> tuple[int, bool, int]:
        # Among plays of equal points, the bot keeps the cards that are easiest to play later.
        card = cards[play.card]
        return gains[play], card.category != JOLLY, -card.value

    return max(gains, key=merit)
