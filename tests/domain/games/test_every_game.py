"""What must hold of any game, tried at random on each one that is registered."""

import random

import msgspec
import pytest

from podium.domain.audit.verify import verify_export
from podium.domain.ledger.entry import ENGINE
from podium.domain.ledger.instants import later
from podium.domain.matches import commands as c
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.match import apply, entry_decoder, unopened, visible_events
from podium.domain.matches.seats import OpenSeat
from podium.domain.matches.table import Table
from podium.domain.registry import BUILT_IN, Registry
from podium.system.installed import seed_library, seeded_box
from tests.support import pig

EDITIONS = [*BUILT_IN, pig.EDITION]
SEEDS = range(6)

every_game = pytest.mark.parametrize("edition", EDITIONS, ids=lambda edition: edition.id)


def random_options(edition, luck):
    """Any of an option's few named values, any seeded content, and the shortest length."""
    options = {}
    for field in msgspec.inspect.type_info(edition.schemas.options).fields:
        if isinstance(field.type, msgspec.inspect.LiteralType):
            options[field.name] = luck.choice(field.type.values)
        elif field.name == "laps":
            options[field.name] = 1
        elif documents := seed_library(edition).get(field.name):
            options[field.name] = luck.choice(sorted(documents))
    return options


def seated_table(edition, seed):
    luck = random.Random(seed)
    size = luck.randint(edition.min_seats, min(edition.max_seats, 4))
    box = seeded_box(edition, random_options(edition, luck))
    table = Table(box, [OpenSeat()] * size, seed, clock=c.Clock(1))
    for seat in range(size):
        table.submit(f"player-{seat}", c.Join(seat, entropy=f"seat {seat}"))
    return table, luck


def play_roughly(table, luck):
    """Seats act in any order, and now and then resign or let their clock run out."""
    while not table.match.over:
        match, game = table.match, table.box.edition.game
        seat, fate = luck.choice(list(match.decisions)), luck.random()
        if fate < 0.004:
            quitter = luck.choice([s for s in range(len(match.players)) if s not in match.resigned])
            table.submit(match.players[quitter], c.Resign(quitter))
        elif fate < 0.05:
            table.now = later(table.now, 1)
            table.submit(ENGINE, c.Timeout(seat))
        else:
            table.act(seat, luck.choice(game.legal_actions(match.state, seat)))
    return table


@pytest.fixture(scope="module", params=EDITIONS, ids=lambda edition: edition.id)
def played(request):
    return [play_roughly(*seated_table(request.param, seed)) for seed in SEEDS]


def moments(played):
    """Each (game, state, seat) at which a seat was to act."""
    for table in played:
        for step in table.steps:
            for seat in step.match.decisions:
                yield table.box.edition, step.match.state, seat


def test_every_match_ends_with_every_seat_on_the_podium(played):
    for table in played:
        result = table.match.result
        assert result.reason != "limit"
        assert sorted(p.seat for p in result.podium) == list(range(len(table.match.players)))
        places = [placing.place for placing in result.podium]
        assert places == sorted(places)
        assert places[0] == 1


def test_every_legal_action_can_be_posted_as_it_is_and_is_accepted(played):
    for edition, state, seat in moments(played):
        actions = edition.game.legal_actions(state, seat)
        for action in (*actions, edition.game.default_action(state, seat)):
            posted = msgspec.json.decode(msgspec.json.encode(action), type=edition.schemas.action)
            assert edition.game.decide(state, seat, posted, SeededChance(b"any"))


def test_a_replay_of_the_stored_bytes_equals_the_live_state_after_every_entry(played):
    for table in played:
        live, edition = table.match, table.box.edition
        match = unopened(live.id, edition, live.created, table.box.content, live.seed)
        for step in table.steps:
            match = apply(match, entry_decoder(edition).decode(step.sealed.body), step.sealed.hash)
            assert match == step.match


def test_a_seat_that_resigned_never_acts_again(played):
    for table in played:
        assert not any(step.match.resigned & step.match.decisions.keys() for step in table.steps)


def test_views_and_redacted_events_fit_the_games_schemas(played):
    for table in played[:2]:
        edition = table.box.edition
        for step in (step for step in table.steps if step.match.setup):
            for seat in (None, 0):
                view = edition.game.view(step.match.state, seat)
                assert (
                    msgspec.json.decode(msgspec.json.encode(view), type=edition.schemas.view)
                    == view
                )
                events = visible_events(edition, step.entry.events, seat)
                shape = list[c.MatchEvent | edition.schemas.event]
                assert msgspec.json.decode(msgspec.json.encode(events), type=shape) == events


def test_every_export_verifies(played):
    for table in played:
        document = msgspec.json.decode(msgspec.json.encode(table.export()))
        report = verify_export(document, Registry(EDITIONS))
        assert report.ok, report


def test_what_the_events_hide_from_a_seat_nothing_else_shows_it(played):
    """Two futures that differ only in hidden choices or draws look the same to that seat."""
    hidden_differences = 0
    for edition, state, actor in list(moments(played))[::3]:
        game = edition.game
        futures = []
        for number, action in enumerate(game.legal_actions(state, actor)[-4:] * 2):
            events = game.decide(state, actor, action, SeededChance(bytes([number])))
            after = state
            for event in events:
                after = game.evolve(after, event)
            futures.append((events, after))
        for seat in (None, *(seat for seat in range(edition.min_seats) if seat != actor)):
            first_with = {}
            for events, after in futures:
                told = msgspec.json.encode(visible_events(edition, events, seat))
                shown = (game.view(after, seat), list(game.to_act(after)))
                if seat in game.to_act(after):
                    shown += (list(game.legal_actions(after, seat)),)
                first_events, first_shown = first_with.setdefault(told, (events, shown))
                assert shown == first_shown
                hidden_differences += events != first_events
    assert hidden_differences or edition is pig.EDITION, "the matches held no secret to test"


@every_game
def test_every_bot_plays_a_legal_match_to_its_end(edition):
    for level in edition.bots.keys() - {"historical"}:
        table, _ = seated_table(edition, seed=len(level))
        assert table.play_out(stand_in=level).reason == "completed"
