import pytest

from podium.domain.games.florence.edition import EDITION
from podium.domain.games.florence.schemas import FlorenceBegan, FlorenceDraw, FlorenceDrew
from podium.domain.games.florence.schemas import FlorencePass as Pass
from podium.domain.matches.game import Entrant, Grant, GrantRef, Pool
from podium.domain.refusals import Malformed
from tests.support.florence import (
    COLLECTIBLE,
    FLORENCE,
    GAME,
    after,
    chance,
    dealt,
    evolved,
    setup_of,
)


def ref(seq):
    return GrantRef("player:ada", seq, f"{seq:064x}")


def test_f3_the_facts_cite_only_the_grants_that_add_a_card_of_this_set():
    grants = (
        Grant("florence", ("beatrice", "florin"), ref(5)),
        Grant("siena", ("masaccio",), ref(1)),
        Grant("florence", ("vita-nuova", "since-removed", "beatrice"), ref(2)),
        Grant("florence", ("dante", "since-removed"), ref(3)),
        Grant("florence", ("beatrice",), ref(4)),
    )
    facts = EDITION.facts(setup_of(), [Entrant(), Entrant(grants=grants)])
    assert EDITION.pools(facts) == (
        Pool((), ()),
        Pool(("beatrice", "florin", "vita-nuova"), (ref(2), ref(5))),
    )


@pytest.mark.parametrize(
    ("collected", "message"),
    [
        ([()], "2 pools, one for each seat, not 1"),
        ([(), (), ()], "2 pools, one for each seat, not 3"),
        ([(), ("nobody",)], "seat 1 has 'nobody'"),
        ([("dante",), ()], "seat 0 has 'dante'"),
        ([("florin", "florin"), ()], "'florin' more than once"),
    ],
)
def test_f3_facts_that_cannot_be_true_are_refused(collected, message):
    with pytest.raises(Malformed, match=message):
        GAME.initial(setup_of(collected=collected))


@pytest.mark.parametrize("seed", range(4))
def test_f3_each_draw_indexes_the_undrawn_cards_sorted_by_id(seed):
    dice = chance(seed)
    pools = [sorted([*FLORENCE.base, "beatrice", "zodiac"]), sorted(FLORENCE.base)]

    def draw(seat):
        return FlorenceDrew(seat, pools[seat].pop(dice.below(len(pools[seat]))))

    deal = [*map(draw, [0] * 10 + [1] * 10), FlorenceBegan(dice.below(2))]
    first = deal[-1].seat

    luck = chance(seed)
    state = GAME.initial(setup_of(collected=[("beatrice", "zodiac"), ()]))
    assert GAME.start(state, luck) == deal
    assert GAME.decide(evolved(state, deal), first, FlorenceDraw(), luck) == [draw(first)]


def test_f3_a_deck_is_40_cards_however_large_the_pool():
    state = dealt(setup_of(collected=[COLLECTIBLE, ()]), chance())
    assert GAME.view(state, None).deck_sizes == (30, 30)
    state = after(state, *[FlorenceDraw(), Pass()] * 60)
    assert GAME.view(state, None).hand_sizes == (40, 40)
    assert FlorenceDraw() not in GAME.legal_actions(state, 0)
    assert set(GAME.view(state, 0).hand) & set(COLLECTIBLE)
    assert set(GAME.view(state, 1).hand) == set(FLORENCE.base)
