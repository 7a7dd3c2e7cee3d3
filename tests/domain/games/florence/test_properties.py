from collections import Counter
from itertools import islice

import msgspec
import pytest
from msgspec.structs import replace

from podium.domain.audit.verify import verify_export
from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.edition import EDITION
from podium.domain.games.florence.state import with_item
from podium.domain.matches import commands as c
from podium.domain.matches.chance import shuffled
from podium.domain.matches.game import Entrant
from podium.domain.matches.seats import MySeat, OpenSeat
from podium.domain.matches.table import CREATOR, Table
from podium.domain.refusals import IllegalAction
from podium.domain.registry import Registry
from tests.support.florence import (
    BOX,
    COLLECTIBLE,
    FLORENCE,
    GAME,
    chance,
    choice,
    dealt,
    decide,
    evolved,
    setup_of,
    tour,
)

# Each turn but a pass with no draw uses up one of 60 draws or 80 cards, and two such passes end it.
MOST_ACTIONS = 2 * (2 * 60 + 80) + 2


def random_match(seed, collecting=True):
    """Each step of a match: its setup, the state, and the events that led to it."""
    luck = chance(seed)
    collected = [shuffled(COLLECTIBLE, luck)[: luck.below(82)] if collecting else () for _ in "01"]
    setup = setup_of(collected=collected)
    state = dealt(setup, luck)
    yield setup, state, []
    # Uniform play seldom draws or passes on a draw, so some matches do that far more often.
    hoarding = seed % 25 == 0
    while state.active is not None:
        actions = GAME.legal_actions(state, state.active)
        if hoarding and luck.below(3):
            action = s.FlorenceDraw() if s.FlorenceDraw() in actions else actions[-1]
        else:
            action = actions[luck.below(len(actions))]
        events = GAME.decide(state, state.active, action, luck)
        state = evolved(state, events)
        yield setup, state, events


@pytest.mark.parametrize("collecting", [False, True])
def test_a_thousand_random_matches_end_with_no_card_made_or_lost(collecting):
    endings = set()
    for seed in range(1000):
        steps = list(islice(random_match(seed, collecting), MOST_ACTIONS + 1))
        setup, last, _ = steps[-1]
        assert last.ending
        endings.add(last.ending)
        pools = [sorted([*FLORENCE.base, *pool.collected]) for pool in setup.facts.pools]
        for _, state, _ in steps:
            for player, pool in zip(state.players, pools, strict=True):
                assert sorted(player.undrawn + player.hand + player.played) == pool
                assert len(player.hand) + len(player.played) == 40 - player.deck_size <= 40
        plays = [e for _, _, events in steps for e in events if isinstance(e, s.FlorencePlayed)]
        on_table = [card.id for card in last.grid if card]
        covered = [play.replaced for play in plays if play.replaced]
        assert Counter(on_table + covered) == Counter(sum((p.played for p in last.players), ()))
        assert [player.score for player in last.players] == [
            sum(line.points for play in plays if play.seat == seat for line in play.lines)
            for seat in (0, 1)
        ]
    assert {"empty_hand", "both_passed"} <= endings


@pytest.mark.parametrize("seed", range(6))
def test_an_action_is_accepted_exactly_when_it_is_listed(seed):
    for _, state, _ in islice(random_match(seed), 40):
        if state.active is None:
            break
        cards = {*state.players[0].hand, *state.players[1].hand, "nobody"}
        plays = [s.FlorencePlay(card, cell) for card in cards for cell in range(-1, 10)]
        accepted = set()
        for action in [*plays, s.FlorenceDraw(), s.FlorencePass()]:
            try:
                decide(state, action)
            except IllegalAction:
                continue
            accepted.add(action)
        assert accepted == set(GAME.legal_actions(state, state.active))


def with_another_hand(state, seat, luck):
    player = state.players[seat]
    unseen = shuffled(player.hand + player.undrawn, luck)
    hand, undrawn = unseen[: len(player.hand)], unseen[len(player.hand) :]
    player = replace(player, hand=tuple(hand), undrawn=tuple(sorted(undrawn)))
    drawn = hand[-1] if state.drawn and seat == state.active else state.drawn
    return replace(state, players=with_item(state.players, seat, player), drawn=drawn)


@pytest.mark.parametrize("seed", range(1, 7))
def test_f10_another_hand_looks_the_same_and_leads_each_bot_to_the_same_choice(seed):
    for setup, state, _ in random_match(seed):
        if state.active is None:
            break
        for owner in (0, 1):
            other = with_another_hand(state, owner, chance(seed))
            assert GAME.view(other, owner) != GAME.view(state, owner)
            for seat in (1 - owner, None):
                assert GAME.view(other, seat) == GAME.view(state, seat)
        other = with_another_hand(state, 1 - state.active, chance(seed))
        for level in EDITION.bots:
            assert choice(level, other, chance(), setup) == choice(level, state, chance(), setup)


@pytest.mark.parametrize("seed", range(10))
def test_the_export_of_a_random_match_with_collected_cards_verifies(seed):
    sites = shuffled(FLORENCE.sites, chance(seed))
    tours = {CREATOR: tour(CREATOR, sites[:8]), "guest": tour("guest", sites[6:10])}
    entrants = [Entrant(grants=grants) for grants, _ in tours.values()]
    table = Table(BOX, [MySeat(), OpenSeat()], seed, entrants=entrants)
    table.submit("guest", c.Join(1))
    table.play_out()
    export = table.export({player: exported for player, (_, exported) in tours.items()})
    report = verify_export(msgspec.json.decode(msgspec.json.encode(export)), Registry([EDITION]))
    assert report.ok, report
