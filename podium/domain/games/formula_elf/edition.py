"""Formula Elf, rules version 1."""

from collections.abc import Sequence

from msgspec.structs import replace

from podium.domain.games.formula_elf.actions import ElfAction
from podium.domain.games.formula_elf.casual_bot import casual_bot
from podium.domain.games.formula_elf.choices import ElfEffects, explain
from podium.domain.games.formula_elf.commentary import describe
from podium.domain.games.formula_elf.events import ElfEvent
from podium.domain.games.formula_elf.game import FormulaElf
from podium.domain.games.formula_elf.options import MAX_KARTS, MIN_KARTS, ElfFacts, ElfOptions
from podium.domain.games.formula_elf.strong_bot import strong_bot
from podium.domain.games.formula_elf.track import TRACK
from podium.domain.games.formula_elf.view import ElfView
from podium.domain.matches.game import Edition, Entrant, Lineup, Schemas, random_bot


def facts(lineup: Lineup[ElfOptions], entrants: Sequence[Entrant]) -> ElfFacts:
    """The facts are public, so they order seats by age only if the grid needs that (E3).

    Only the year counts: a rival can find whatever is compared, by changing their own date.
    """
    seats = range(len(entrants))
    if lineup.options.grid != "youngest_first":
        return ElfFacts(tuple(seats))
    born = [entrant.birth_date.year if entrant.birth_date else 0 for entrant in entrants]
    return ElfFacts(tuple(sorted(seats, key=lambda seat: -born[seat])))


EDITION = Edition(
    id="formula-elf",
    name="Formula Elf",
    summary="A kart race with dice: the more you roll, the faster you go, unless two match.",
    rules=1,
    min_seats=MIN_KARTS,
    max_seats=MAX_KARTS,
    game=FormulaElf(),
    schemas=Schemas(
        options=ElfOptions,
        facts=ElfFacts,
        action=ElfAction,
        event=ElfEvent,
        view=ElfView,
        effects=ElfEffects,
    ),
    bots={"random": random_bot, "casual": casual_bot, "strong": strong_bot},
    describe=describe,
    explain=explain,
    content=(TRACK,),
    content_ids=lambda options: {TRACK.name: options.track},
    rated_options=lambda options: replace(options, grid="random"),
    facts=facts,
)
