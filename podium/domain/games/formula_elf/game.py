"""Formula Elf behind the one game interface."""

from collections.abc import Sequence

from podium.domain.games.formula_elf import rounds, turns
from podium.domain.games.formula_elf.actions import ElfAction
from podium.domain.games.formula_elf.events import ElfEvent
from podium.domain.games.formula_elf.options import ElfSetup
from podium.domain.games.formula_elf.race import Kart, Race, evolve
from podium.domain.games.formula_elf.track import TRACK, Track
from podium.domain.games.formula_elf.view import redact, view
from podium.domain.matches.chance import Chance
from podium.domain.matches.game import Placing, Podium
from podium.domain.refusals import Malformed


class FormulaElf:
    start = staticmethod(rounds.start)
    decide = staticmethod(turns.decide)
    legal_actions = staticmethod(turns.legal_actions)
    evolve = staticmethod(evolve)
    view = staticmethod(view)
    redact = staticmethod(redact)

    def initial(self, setup: ElfSetup) -> Race:
        options, age_order = setup.options, setup.facts.age_order
        seats = range(len(setup.seats))
        if sorted(age_order) != list(seats):
            raise Malformed("In `facts`: `age_order` must list each seat once.")
        track: Track = setup.content[TRACK.name]
        karts = tuple(Kart(track.grid[seat]) for seat in seats)
        return Race(track, options.level, options.laps, options.grid, age_order, karts)

    def withdraw(self, state: Race, seat: int, chance: Chance) -> Sequence[ElfEvent]:
        return rounds.withdraw(state, seat)

    def to_act(self, state: Race) -> Sequence[int]:
        if state.phase == "gear":
            return [seat for seat in state.racing() if state.karts[seat].gear is None]
        return [] if state.active is None else [state.active]

    def default_action(self, state: Race, seat: int) -> ElfAction:
        return turns.legal_actions(state, seat)[0]

    def standings(self, state: Race) -> Podium:
        """Karts still racing share out the free places by progress. A score is the karts beaten."""
        seats = dict(zip(state.free_places(), state.leader_first(), strict=True))
        seats |= {kart.place: seat for seat, kart in enumerate(state.karts) if kart.place}
        return tuple(Placing(seats[place], place, len(seats) - place) for place in sorted(seats))
