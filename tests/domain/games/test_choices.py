"""What a choice says is certain is what the rules then do, and its odds are the dice's."""

from collections import Counter
from functools import reduce
from itertools import product

import msgspec
import pytest
from msgspec.structs import replace

from podium.domain.games.cfr import actions as cfr
from podium.domain.games.cfr import events as raced
from podium.domain.games.formula_elf import events as elf
from podium.games import BotSeat, Table
from podium.games import choices as explained
from podium.installed import editions, seeded_box
from tests.support import pig


class Loaded:
    """Dice that show these faces, and 1 from then on."""

    def __init__(self, faces=()):
        self._faces = iter(faces)

    def below(self, bound):
        return next(self._faces, 1) - 1


def table_of(game, levels, seed, **options):
    box = seeded_box(editions()[game], options)
    return Table(box, [BotSeat(level) for level in levels], seed)


def moments(table):
    while not table.match.over:
        seat = next(iter(table.match.decisions))
        game, state, choices = table.box.edition.game, table.match.state, table.choices(seat)
        assert [choice.action for choice in choices] == list(game.legal_actions(state, seat))
        yield game, state, seat, choices
        table.play_one()


def after(game, state, seat, action, faces=()):
    events = game.decide(state, seat, action, Loaded(faces))
    return reduce(game.evolve, events, state), events


def choices_in(table, state, seat):
    """The choices in a position that the table has not reached."""
    turn = replace(table.match, state=state).turn(seat, table.luck)
    return explained(table.box.edition, turn)


def test_florence_scores_and_ends_as_stated():
    seen = set()
    for seed, level in enumerate(["random", "casual", "random"]):
        table = table_of("florence", [level] * 2, seed)
        for game, state, seat, choices in moments(table):
            seen |= {check_florence(game, state, seat, choice) for choice in choices}
            # With no decks left and two cards in hand, the rarer endings are never far off.
            players = tuple(replace(p, deck_size=0, hand=p.hand[-2:]) for p in state.players)
            late = replace(state, players=players)
            # If no card fits, such a match could have ended a turn earlier.
            if len(choices := choices_in(table, late, seat)) > 1:
                seen |= {check_florence(game, late, seat, choice) for choice in choices}
    assert seen >= {("no", False), ("yes", True), ("maybe", True), ("maybe", False)}


def check_florence(game, state, seat, choice):
    then, events = after(game, state, seat, choice.action)
    effects, over = choice.effects, not game.to_act(then)
    assert effects.scores == game.view(then, seat).scores
    assert effects.points == then.players[seat].score - state.players[seat].score
    assert effects.lines == getattr(events[0], "lines", ())
    assert effects.replaces == getattr(events[0], "replaced", None)
    assert effects.ends_match in ("maybe", "yes" if over else "no")
    if over:
        assert effects.winners == tuple(p.seat for p in game.standings(then) if p.place == 1)
        assert (choice.risk == "danger") == (seat not in effects.winners)
    return effects.ends_match, over


def test_elf_drives_as_stated_and_its_odds_are_those_of_every_throw():
    seen, counted = Counter(), set()
    for seed, level in enumerate(["introductory", "intermediate", "advanced"]):
        table = table_of("formula-elf", ["casual"] * 4, seed, level=level, laps=1)
        for game, state, seat, choices in moments(table):
            jam = hemmed_in(state, seat)
            for position, listed in [(state, choices), (jam, choices_in(table, jam, seat))]:
                for choice in (each for each in listed if each.effects.drive):
                    seen.update(check_drive(game, position, seat, choice))
            for choice in choices if state.phase != "gear" else ():
                count = getattr(choice.action, "dice", len(getattr(choice.action, "faces", ())))
                if 1 <= count <= 3 and choice.effects.throw not in counted:
                    counted.add(choice.effects.throw)
                    check_throw(game, state, seat, choice, count)
    assert set(+seen) == {"spun", "bumped", "home"}
    assert len(counted) > 10


@pytest.mark.parametrize("game", ["formula-elf", "cfr"])
def test_a_route_is_named_by_its_lane_and_told_apart_from_those_that_end_elsewhere(game):
    table, lanes = table_of(game, ["casual"] * 2, 0, laps=1), set()
    for *_, choices in moments(table):
        routes = [choice for choice in choices if getattr(choice.action, "path", None)]
        ends = {(route.label, route.note): route.action.path[-1] for route in routes}
        for route in routes:
            assert ends[route.label, route.note] == route.action.path[-1]
            assert route.action.path[-1] not in route.label.split()
            lanes.add(route.label.partition(" to the ")[2].split()[0])
    assert lanes == {"left", "middle", "right"}


def hemmed_in(race, seat):
    """The same race, with the rivals on the spaces just ahead of the seat."""
    ahead = race.track.next[race.karts[seat].space]
    rivals = [other for other in race.racing() if other != seat]
    if len(rivals) < len(ahead):
        return race
    karts = list(race.karts)
    for number, rival in enumerate(rivals):
        moved = {"space": ahead[number]} if number < len(ahead) else {"place": 4}
        karts[rival] = replace(karts[rival], **moved)
    return replace(race, karts=tuple(karts))


def check_drive(game, state, seat, choice):
    then, events = after(game, state, seat, choice.action)
    [moved] = [event for event in events if isinstance(event, elf.ElfMoved)]
    bumped = {event.seat for event in events if isinstance(event, elf.ElfBumped)}
    drive, kart = choice.effects.drive, then.karts[seat]
    assert (drive.to, drive.progress) == (kart.space, then.progress(seat))
    assert (drive.spins_out, set(drive.bumps)) == (moved.spun, bumped)
    assert drive.finishes == (moved.lap >= 1)
    assert choice.effects.boost_lost == state.karts[seat].boost - kart.boost
    return {"spun": moved.spun, "bumped": len(bumped), "home": drive.finishes}


def check_throw(game, state, seat, choice, count):
    throws = [
        after(game, state, seat, choice.action, faces)
        for faces in product(range(1, 7), repeat=count)
    ]
    lengths = Counter(then.pace.spaces for then, _ in throws)
    matched = sum(len(set(then.dice)) < len(then.dice) for then, _ in throws)
    boosted = sum(elf.ElfDieRemoved(seat) in events for _, events in throws)
    odds = choice.effects.throw
    expected = [matched, boosted, *(lengths[length] for length in range(max(lengths) + 1))]
    assert [odds.wheelspin, odds.boost, *odds.spaces] == pytest.approx(
        [ways / len(throws) for ways in expected], abs=1e-4
    )


def ways_to_pay(game, state, seat, action, rolled=()):
    """Each way that the seat's move or plot can end, with lucky dice and no chips."""
    then, events = after(game, state, seat, action)
    rolled += tuple(e.reason for e in events if isinstance(e, raced.CfrRolled) and e.seat == seat)
    if then.due and then.due.seat == seat:
        for cost in then.due.costs:
            yield from ways_to_pay(game, then, seat, cfr.CfrPay(cost.wear, cost.roll), rolled)
    else:
        yield then.cars[seat], sorted(rolled)


def check_bill(game, state, seat, choice):
    cost, ends = choice.effects.cost, list(ways_to_pay(game, state, seat, choice.action))
    moving = isinstance(choice.action, cfr.CfrMove)
    assert cost.crashes == all(car.status == "crashed" for car, _ in ends)
    if not cost.crashes:
        wear, rolls = state.cars[seat].wear, sorted(roll.reason for roll in cost.rolls)
        status = "finished" if choice.effects.finishes else "spun" if cost.spins else "running"
        assert (cost.wear, rolls, status if moving else None) in [
            (wear - car.wear, rolled, car.status if moving else None) for car, rolled in ends
        ]
    return [
        *(roll.reason for roll in cost.rolls),
        *["spin"] * cost.spins,
        *["crash"] * cost.crashes,
    ]


def check_payment(game, state, seat, choice):
    [roll] = choice.effects.cost.rolls
    outcomes = Counter(
        next(e.outcome for e in events if isinstance(e, raced.CfrRolled))
        for faces in product(range(1, 7), repeat=2)
        for events in [game.decide(state, seat, choice.action, Loaded(faces))]
    )
    stated = {"passed": roll.passes, **dict(roll.failures)}
    assert stated == pytest.approx({each: outcomes[each] / 36 for each in stated}, abs=1e-4)
    assert outcomes.keys() <= stated.keys()


@pytest.mark.parametrize(
    "seeds", [range(4), pytest.param(range(4, 22), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_cfr_charges_what_it_quotes(seeds):
    seen = set()
    for seed in seeds:
        levels = ["strong", "random", "casual", "random"] if seed % 2 else ["casual"]
        track = ["monaco", "monza", "spa"][seed % 3]
        for game, state, seat, choices in moments(
            table_of("cfr", levels, seed, track=track, laps=1)
        ):
            if state.turn == state.rules.turns_per_lap:
                break  # The turn limit retires a car, whatever it chooses.
            for choice in choices:
                # A plot's tests follow at once only if nobody else has yet to plot.
                lone_plot = isinstance(choice.action, cfr.CfrPlot) and len(levels) == 1
                if lone_plot or isinstance(choice.action, cfr.CfrMove):
                    seen.update(check_bill(game, state, seat, choice))
                elif isinstance(choice.action, cfr.CfrPay) and choice.action.roll:
                    check_payment(game, state, seat, choice)
                    seen.add("payment")
    assert seen >= {"start_speed", "braking", "corner", "spin", "payment"}


@pytest.mark.parametrize("track", ["monaco", "monza", "suzuka"])
def test_a_lone_driver_who_takes_the_fastest_clear_choice_gets_home_without_paying(track):
    table, warned = table_of("cfr", ["casual"], 0, track=track, laps=1), set()
    table.act(0, cfr.CfrSetup(2, 0, 1, 0, -1, 0))
    table.act(0, cfr.CfrBid(0, 0))
    while not table.match.over:
        choices = [each for each in table.choices(0) if each.effects.outlook]
        warned |= {each.risk for each in choices}
        best = max((c for c in choices if c.risk == "none"), key=lambda c: c.action.speed)
        events = table.act(0, best.action).entry.events
        assert not any(isinstance(event, raced.CfrPaid | raced.CfrAsked) for event in events)
    assert table.match.state.cars[0].status == "finished"
    assert best.effects.finishes
    assert "danger" in warned


def flying(steps_before_the_corner, lap):
    """A lone car doing 160 mph towards Monza's first corner, or towards its flag."""
    table = table_of("cfr", ["casual"], 0, track="monza", laps=2)
    table.act(0, cfr.CfrSetup(0, 0, 0, 0, 0, 0))
    table.act(0, cfr.CfrBid(0, 0))
    race = table.match.state
    front = (race.track.entries[0].front - steps_before_the_corner) % race.track.length
    space = min(race.track.spaces.values(), key=lambda space: abs(space.front - front))
    car = replace(race.cars[0], space=space.id, lap=lap, speed=160, last_speed=160)
    table.match = replace(table.match, state=replace(race, cars=(car,)))
    return table, {
        c.action.speed: c
        for c in table.choices(0)
        if c.action == cfr.CfrPlot(getattr(c.action, "speed", 0))
    }


def test_a_plot_that_will_crash_says_so_and_its_escape_works():
    table, plots = flying(4, lap=0)
    fast = plots[160]
    outlook = fast.effects.outlook
    assert (fast.effects.cost.wear, fast.risk, outlook.cost.crashes) == (0, "danger", True)
    assert "a crash. Or brake late to" in fast.note
    table.act(0, fast.action)
    moves = table.choices(0)
    assert all(move.effects.cost.crashes for move in moves if move.action.speed == 160)
    escapes = [
        move.effects.outlook.cost for move in moves if move.action.speed == outlook.escape.speed
    ]
    assert outlook.escape.cost in escapes


def test_a_corner_beyond_the_flag_costs_nothing():
    before_the_line = 2 + table_of("cfr", ["casual"], 0).match.state.track.entries[0].front
    (_, racing_on), (_, last_lap) = flying(before_the_line, lap=0), flying(before_the_line, lap=1)
    assert racing_on[180].effects.outlook.corners
    assert last_lap[180].effects.outlook.corners == ()
    assert (last_lap[180].effects.finishes, last_lap[180].effects.ahead.corner) == (True, None)


def test_choices_depend_on_no_secret_and_asking_changes_nothing():
    table, twin = (table_of("florence", ["random"] * 2, 5) for _ in range(2))
    for _, state, seat, choices in moments(table):
        players = [replace(player, undrawn=player.undrawn[::-1]) for player in state.players]
        rival = players[1 - seat]
        players[1 - seat] = replace(rival, hand=rival.undrawn[: len(rival.hand)] or rival.hand)
        real = table.match
        if len(players[1 - seat].hand) == len(rival.hand):
            table.match = replace(real, seed=b"other", state=replace(state, players=tuple(players)))
            assert table.choices(seat) == choices
        table.match = real
        assert table.choices(1 - seat) == ()
    twin.play_out()
    assert table.match.head == twin.match.head


def test_a_game_that_explains_nothing_gets_plain_labels():
    table = Table(seeded_box(pig.EDITION), [BotSeat("random")] * 2, 0)
    first = table.choices(next(iter(table.match.decisions)))[0]
    assert msgspec.to_builtins(first) == {
        "action": {"type": "pig.roll"},
        "label": "Roll",
        "note": "",
        "risk": "none",
        "effects": None,
    }
