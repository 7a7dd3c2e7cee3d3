"""A race's events as sentences."""

from collections.abc import Iterable, Sequence

from podium.domain.games.formula_elf import events as e
from podium.domain.games.formula_elf.options import ElfSetup

_PLACES = ("first", "second", "third", "fourth")


def describe(event: e.ElfEvent, setup: ElfSetup, names: Sequence[str]) -> str | None:
    match event:
        case e.ElfLinedUp(order):
            return f"On the grid: {', '.join(names[seat] for seat in order)}."
        case e.ElfRoundStarted(number, order):
            return f"Round {number}: {names[order[0]]} leads."
        case e.ElfGearsRevealed(gears):
            shown = (f"{names[seat]} in {gear}" for seat, gear in enumerate(gears) if gear)
            return f"The gears are shown: {', '.join(shown)}."
        case e.ElfTurnStarted():
            return None
    return f"{names[event.seat]} {_deed(event, names)}."


def _deed(event: e.ElfEvent, names: Sequence[str]) -> str:
    match event:
        case e.ElfGearChosen(gear=gear):
            return f"chooses gear {gear}" if gear else "chooses a gear"
        case e.ElfDiceRolled(faces=faces, kept=kept):
            return (f"keeps {_spaced(kept)} and " if kept else "") + f"rolls {_spaced(faces)}"
        case e.ElfBoostChanged(boost=boost):
            return f"has Boost {boost}"
        case e.ElfBumped(by=by):
            return f"is bumped on by {names[by]}"
        case e.ElfMoved():
            return _drive(event)
        case e.ElfVroomAnswered(taken=taken):
            return "goes VROOM and drives again" if taken else "keeps the Boost"
        case e.ElfPlaced(place=place, resigned=resigned):
            return f"{'leaves the track and is' if resigned else 'comes'} {_PLACES[place - 1]}"
    return _PLAIN_DEEDS[type(event)]


_PLAIN_DEEDS: dict[type[e.ElfEvent], str] = {
    e.ElfGearsReturned: "takes all gear cards back",
    e.ElfDieRemoved: "sets a 1 aside",
    e.ElfVroomOffered: "has a full Boost",
}


def _drive(moved: e.ElfMoved) -> str:
    if not moved.path:
        return "has no dice left and stays put"
    spaces = "1 space" if len(moved.path) == 1 else f"{len(moved.path)} spaces"
    return f"drives {spaces}" + (" and spins out" if moved.spun else "")


def _spaced(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))
