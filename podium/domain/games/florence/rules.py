"""The deal, a turn, the end and the secrets of a Florence match (F3, F7, F9, F10)."""

from collections.abc import Sequence

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.grid import CELLS, cells_for, replaces, scoring_lines
from podium.domain.games.florence.pools import card_set_of, check_pools
from podium.domain.games.florence.state import SEATS, Player, State, evolve, rival
from podium.domain.matches.chance import Chance
from podium.domain.matches.game import Placing, Podium, Setup
from podium.domain.refusals import IllegalAction

HAND_SIZE = 10


class Florence:
    evolve = staticmethod(evolve)

    def initial(self, setup: Setup[s.FlorenceOptions, s.FlorenceFacts]) -> State:
        card_set, pools = card_set_of(setup), setup.facts.pools
        check_pools(card_set, pools, len(SEATS))
        return State(card_set, tuple(Player(card_set.pool(pool.collected)) for pool in pools))

    def start(self, state: State, chance: Chance) -> Sequence[s.FlorenceEvent]:
        events: list[s.FlorenceEvent] = []
        for seat in SEATS:
            undrawn = list(state.players[seat].undrawn)
            for _ in range(HAND_SIZE):
                events.append(s.FlorenceDrew(seat, undrawn.pop(chance.below(len(undrawn)))))
        return [*events, s.FlorenceBegan(chance.below(len(SEATS)))]

    def decide(
        self, state: State, seat: int, action: s.FlorenceAction, chance: Chance
    ) -> Sequence[s.FlorenceEvent]:
        if isinstance(action, s.FlorenceDraw):
            return [_draw(state, seat, chance)]
        event: s.FlorenceEvent = (
            _play(state, seat, action)
            if isinstance(action, s.FlorencePlay)
            else s.FlorencePassed(seat)
        )
        player = state.players[seat]
        if isinstance(event, s.FlorencePlayed) and len(player.hand) > 1 and player.deck_size:
            # On most turns the player keeps a card and can draw, so the match cannot end (F9).
            return [event]
        ending = _ending(evolve(state, event))
        return [event, s.FlorenceEnded(ending)] if ending else [event]

    def withdraw(self, state: State, seat: int, chance: Chance) -> Sequence[s.FlorenceEvent]:
        return [s.FlorenceConceded(seat), s.FlorenceEnded("resigned")]

    def to_act(self, state: State) -> Sequence[int]:
        return () if state.active is None else (state.active,)

    def legal_actions(self, state: State, seat: int) -> Sequence[s.FlorenceAction]:
        player, cards = state.players[seat], state.card_set.cards
        actions: list[s.FlorenceAction] = [
            s.FlorencePlay(card, cell)
            for card in ((state.drawn,) if state.drawn else player.hand)
            for cell in cells_for(state.grid, cards[card])
        ]
        if player.deck_size and not state.drawn:
            actions.append(s.FlorenceDraw())
        return [*actions, s.FlorencePass()]

    def default_action(self, state: State, seat: int) -> s.FlorenceAction:
        return s.FlorencePass()

    def standings(self, state: State) -> Podium:
        placings = (Placing(n, _place(state, n), state.players[n].score) for n in SEATS)
        return tuple(sorted(placings, key=lambda placing: placing.place))

    def view(self, state: State, seat: int | None) -> s.FlorenceView:
        first, second = state.players
        return s.FlorenceView(
            table=tuple([card.id if card else None for card in state.grid]),
            scores=(first.score, second.score),
            active=state.active,
            drew=state.drawn is not None,
            hand=None if seat is None else state.players[seat].hand,
            hand_sizes=(len(first.hand), len(second.hand)),
            deck_sizes=(first.deck_size, second.deck_size),
            drawn=state.drawn if seat == state.active else None,
            laid_by=state.laid_by,
            played=(first.played, second.played),
            idle_passes=state.idle_passes,
            ending=state.ending,
            hands=(first.hand, second.hand) if state.ending else None,
        )

    def redact(self, event: s.FlorenceEvent, seat: int | None) -> s.FlorenceEvent:
        if isinstance(event, s.FlorenceDrew) and event.seat != seat:
            return s.FlorenceDrew(event.seat, None)
        return event


def _draw(state: State, seat: int, chance: Chance) -> s.FlorenceDrew:
    player = state.players[seat]
    if state.drawn:
        raise IllegalAction("F7", "You have drawn in this turn: play that card or pass.")
    if not player.deck_size:
        raise IllegalAction("F7", "Your deck is empty: play a card or pass.")
    return s.FlorenceDrew(seat, player.undrawn[chance.below(len(player.undrawn))])


def _play(state: State, seat: int, play: s.FlorencePlay) -> s.FlorencePlayed:
    if play.card not in state.players[seat].hand:
        raise IllegalAction("F7", f"Play a card from your hand, which has no {play.card!r}.")
    if state.drawn not in (None, play.card):
        raise IllegalAction("F7", f"You drew {state.drawn!r}: play that card or pass.")
    if play.cell not in CELLS:
        raise IllegalAction("F4", f"Choose a cell from 0 to 8, not {play.cell}.")
    card, laid = state.card_set.cards[play.card], state.grid[play.cell]
    if laid and not all(state.grid):
        raise IllegalAction("F5", f"Cell {play.cell} is taken: use a free cell while there is one.")
    if laid and not replaces(card, laid):
        raise IllegalAction(
            "F6",
            f"{card.id!r} ({card.color} {card.value}) cannot replace {laid.id!r}: play a jolly, "
            f"a {laid.color} card of {laid.value} or more, or any card of exactly {laid.value}.",
        )
    lines = scoring_lines(state.grid, card, play.cell)
    return s.FlorencePlayed(seat, card.id, play.cell, lines, laid.id if laid else None)


def _ending(state: State) -> s.Ending | None:
    """Why the match is over, if it is, now that a turn has ended (F9)."""
    first, second = state.players
    if not (first.hand and second.hand):
        return "empty_hand"
    if not (_can_play_or_draw(state, first) or _can_play_or_draw(state, second)):
        return "no_moves"
    return "both_passed" if state.idle_passes == len(SEATS) else None


def _can_play_or_draw(state: State, player: Player) -> bool:
    cards = state.card_set.cards
    return player.deck_size > 0 or any(cells_for(state.grid, cards[card]) for card in player.hand)


def _place(state: State, seat: int) -> int:
    if state.conceded is not None:
        return 2 if seat == state.conceded else 1
    return 2 if state.players[seat].score < state.players[rival(seat)].score else 1
