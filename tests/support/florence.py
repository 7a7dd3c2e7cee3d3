"""Florence positions in a line of text, and whole matches with collected cards."""

import copy

from podium.domain.collecting import collection
from podium.domain.games.florence.cards import CardSet, FlorenceCard
from podium.domain.games.florence.edition import EDITION
from podium.domain.games.florence.schemas import FlorenceFacts, FlorenceOptions, FlorencePlay
from podium.domain.games.florence.state import Player, State
from podium.domain.ledger.entry import Stamp
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.game import Pool, Setup, Turn
from podium.domain.matches.seats import BotSeat
from podium.system.installed import seeded_box

GAME = EDITION.game
BOX = seeded_box(EDITION)
FLORENCE = BOX.content["cards"]
DIGEST = BOX.digests["cards"]
COLLECTIBLE = tuple(sorted(FLORENCE.cards.keys() - set(FLORENCE.base)))

_COLORS = {"y": "yellow", "r": "red", "g": "green", "b": "blue"}


def florence_document():
    return copy.deepcopy(BOX.documents[DIGEST])


def card(code):
    """`y9:dante` is a yellow 9 of the theme dante, `y9` has its own theme, `J` is a jolly."""
    if code.startswith("J"):
        return FlorenceCard(code, code, "jolly", 0, "violet")
    face, _, theme = code.partition(":")
    value = int(face[1:])
    category = "symbol" if value <= 3 else "place" if value <= 6 else "character"
    return FlorenceCard(code, code, category, value, _COLORS[face[0]], theme or code)


def position(table=". . . / . . . / . . .", hand="y1 y2", rival="r1 r2", deck="g1 g2", **more):
    """Seat 0 is to act. `more` has `rival_deck`, `scores` and fields of the state."""
    cells = table.replace("/", " ").split()
    decks = (deck.split(), more.pop("rival_deck", "b1 b2").split())
    hands = (hand.split(), rival.split())
    codes = {*cells, *hands[0], *hands[1], *decks[0], *decks[1]} - {"."}
    cards = {code: card(code) for code in sorted(codes)}
    players = tuple(
        Player(tuple(sorted(undrawn)), len(undrawn), tuple(held), (), score)
        for undrawn, held, score in zip(decks, hands, more.pop("scores", (0, 0)), strict=True)
    )
    card_set = CardSet("test", "Test", "", cards, {}, tuple(cards))
    return State(card_set, players, tuple(cards.get(code) for code in cells), active=0, **more)


def chance(seed=0):
    return SeededChance(str(seed).encode())


def decide(state, action):
    return list(GAME.decide(state, state.active, action, chance()))


def play(state, code, cell):
    return decide(state, FlorencePlay(code, cell))


def evolved(state, events):
    for event in events:
        state = GAME.evolve(state, event)
    return state


def after(state, *actions):
    for action in actions:
        state = evolved(state, decide(state, action))
    return state


def setup_of(card_set=FLORENCE, collected=((), ())):
    facts = FlorenceFacts(tuple(Pool(tuple(cards), ()) for cards in collected))
    return Setup(FlorenceOptions(card_set.id), {"cards": card_set}, (BotSeat(),) * 2, facts)


def dealt(setup, luck):
    state = GAME.initial(setup)
    return evolved(state, GAME.start(state, luck))


def choice(level, state, luck, setup=None):
    seat = state.active
    setup = setup or setup_of(state.card_set)
    turn = Turn(setup, seat, GAME.view(state, seat), lambda: GAME.legal_actions(state, seat), luck)
    return EDITION.bots[level](turn)


def tour(player, sites):
    """A player's grants, and the collection's export, after a check-in at each of the sites."""
    owned, entries = collection.empty_collection(player), []
    for hour, site in enumerate(sites):
        stamp = Stamp(f"2025-12-31T{hour:02}:00:00.000Z", f"{hour:032x}")
        command = collection.CheckIn(DIGEST, site, distance_m=12, accuracy_m=8)
        entry, sealed = collection.check_in(owned, FLORENCE, command, stamp)
        owned = collection.apply(owned, entry, sealed.hash)
        entries.append(sealed)
    return owned.grants, collection.export_collection(player, entries, BOX.documents)
