"""What a player asks for, as the command that it means in the championship as it stands."""

from podium.domain.championships import commands as c
from podium.domain.championships.referee import require_not_over, require_waiting
from podium.domain.championships.state import Championship
from podium.domain.matches.bot_accounts import require_person_if_rated
from podium.domain.refusals import Forbidden, Malformed, NotNow


def join(championship: Championship, player: str, ready: bool = False) -> c.Command:
    ready = ready and bool(championship.terms.ready_seconds)
    require_not_over(championship)
    require_person_if_rated(championship.terms.rated, player)
    if championship.entrant_of(player) is not None:
        raise NotNow("already_entered", "You are already an entrant of this championship.")
    if (invitation := championship.invitation_of(player)) is not None:
        return c.Join(invitation, ready)
    if vacancies := championship.open_vacancies():
        return c.Join(vacancies[0], ready)
    if championship.progress.started:
        raise NotNow("championship_started", "The championship has started, and takes nobody new.")
    if championship.vacancies():
        raise Forbidden("not_invited", "The places that are left are kept for invited players.")
    raise NotNow("championship_full", "Every place is taken: join another, or create one.")


def decline(championship: Championship, player: str) -> c.Command:
    if (invitation := championship.invitation_of(player)) is not None:
        return c.Decline(invitation)
    if championship.entrant_of(player) is not None:
        require_waiting(championship)
    raise Forbidden("not_invited", "You have no open invitation to this championship.")


def withdraw(championship: Championship, player: str) -> c.Command:
    if (entrant := championship.entrant_of(player)) is None:
        raise Forbidden("not_an_entrant", "You are not an entrant of this championship.")
    return c.Withdraw(entrant)


def leave(championship: Championship, player: str) -> c.Command:
    command = withdraw(championship, player)
    require_waiting(championship)
    return command


def start(championship: Championship, player: str) -> c.Command:
    return c.Start()


def remove(championship: Championship, entrant: int | None, player: str | None) -> c.Command:
    if player is None and entrant is not None:
        return c.Remove(entrant)
    if player is None or entrant is not None:
        raise Malformed("Say whom to remove, with either `player` or `entrant`.")
    people = championship.people()
    # The referee has the refusal for a place that does not exist, once it has checked who asks.
    return c.Remove(people.index(player) if player in people else len(people))


def abort(championship: Championship, player: str) -> c.Command:
    if player != championship.creator:
        raise Forbidden("not_your_championship", "Only the creator can call a championship off.")
    return c.Abort()


def way_out(championship: Championship, player: str) -> c.Command | None:
    """The next step for an erased player. One who was invited and has joined takes two."""
    entrant = championship.entrant_of(player)
    if championship.status == "waiting" and player == championship.creator:
        return c.Abort()
    if entrant is not None and entrant not in championship.withdrawn:
        return c.Withdraw(entrant)
    invitation = championship.invitation_of(player)
    return None if invitation is None else c.Decline(invitation)
