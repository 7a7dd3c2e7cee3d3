"""Works every championship's table out again, from its entries and the matches that were proved."""

from functools import partial
from typing import Any

import msgspec

from podium.client.exports import MAX_EXPORT_BYTES
from podium.client.server_audit.audit import LIVE_MARGIN, ServerAudit
from podium.client.server_audit.remote import MAX_REPLY_BYTES, BadReply
from podium.client.server_audit.seedings import check_ratings
from podium.domain.audit.championship import (
    PlayedMatch,
    SoundChampionship,
    audit_championship,
    check_score,
)
from podium.domain.audit.files import ChampionshipFile
from podium.domain.audit.findings import Fault, Findings, counted, difference
from podium.domain.championships.commands import Citation, Score
from podium.domain.championships.matches import ready_seconds_of
from podium.domain.championships.standings import standings
from podium.domain.championships.state import Championship, championship_stream
from podium.domain.championships.views import championship_view
from podium.domain.ledger.entry import match_stream
from podium.domain.log.leaves import Leaf
from podium.domain.matches.seats import Id
from podium.domain.records import JsonObject

_CHECK = "championships"
_TRIES = 3
_NOT_AS_LOGGED = "Its export does not have the start and the end that the log recorded."


class _Listed(msgspec.Struct):
    id: Id


class _Match(msgspec.Struct):
    status: str


class _Shown(msgspec.Struct):
    seq: int
    position: int
    entrants: list[JsonObject]
    acts: list[JsonObject] = []


async def check_championships(audit: ServerAudit) -> str | None:
    logged = {each: list(leaves) for each, leaves in audit.history.championships.items()}
    at_most = audit.history.size + len(logged) + LIVE_MARGIN
    listed = audit.remote.items("/v1/championships", _Listed, at_most, min_position=audit.position)
    ids = sorted({each.id async for each in listed})
    decided: dict[str, tuple[Championship, dict[int, Score]]] = {}
    due_leaves: dict[str, list[Leaf]] = {}
    dealing: set[str] = set()

    async def decide(championship_id: str) -> None:
        stream = championship_stream(championship_id)
        try:
            sound = await _decide_again(audit, championship_id)
            dealing.update(await _still_dealing(audit, sound.history[-1]))
        except Fault as fault:
            audit.fault(_CHECK, stream, fault.reason, fault.seq)
        except BadReply as reply:
            audit.fault(_CHECK, stream, f"It is listed, and cannot be shown: {reply.detail}")
        else:
            decided[championship_id] = sound.history[-1], sound.scores
            due_leaves[championship_id] = sound.leaves

    await audit.each("Championships", sorted(logged.keys() - ids), partial(_blame_unlisted, audit))
    await audit.each("Championships", ids, decide)
    if decided:
        await audit.catch_up()
    counts_for: dict[str, str] = {}
    for each, (championship, scores) in sorted(decided.items()):
        try:
            _check_begun(audit, championship, counts_for, dealing)
            for seq, score in scores.items():
                _check_cited(audit, championship, seq, score)
            # A match that could not be proved has been blamed, and leaves the ratings unknown.
            if (ratings := championship.progress.ratings) and not audit.unproved:
                check_ratings(audit.history, championship, ratings)
            # This comes last, as the checks above can name the entry that was changed.
            _check_logged(audit, each, logged.get(each, []), due_leaves[each])
        except Fault as fault:
            audit.fault(_CHECK, championship.head.stream, fault.reason, fault.seq)
    if any(match_stream(match_id) in audit.unproved for match_id in counts_for):
        return None
    results = counted(sum(len(scores) for _, scores in decided.values()), "result")
    return f"{counted(len(ids), 'table')} from {results}: as the matches give them."


async def _blame_unlisted(audit: ServerAudit, championship_id: str) -> None:
    stream, history = championship_stream(championship_id), audit.history
    path = f"/v1/championships/{championship_id}/export"
    try:
        export = await audit.remote.document(path, MAX_EXPORT_BYTES, matches="false")
        sound = audit_championship(msgspec.convert(export, ChampionshipFile), Findings())
    except (BadReply, Fault, msgspec.ValidationError):
        audit.fault(_CHECK, stream, "The log records it, and it has vanished from the server.")
        return
    # The list is known to be as recent as the last logged match, and may lag behind the rest.
    begun = (meeting.match for meeting in sound.history[-1].meetings)
    if any(match_id in history.running or match_id in history.finished for match_id in begun):
        audit.fault(_CHECK, stream, "The log records it, and it has vanished from the list.")
    elif sound.history[-1].status != "aborted":
        audit.undecided = f"The log records {stream}, and the list does not show it yet."
    elif sound.leaves != history.championships[championship_id]:
        audit.fault(_CHECK, stream, _NOT_AS_LOGGED)


def _check_logged(
    audit: ServerAudit, championship_id: str, before: list[Leaf], due: list[Leaf]
) -> None:
    """`before` was logged before the export was read, and `due` is what the export gives."""
    if audit.history.of_a_released_server:
        return
    after = audit.history.championships.get(championship_id, [])
    if due[: len(before)] != before or after[: len(due)] != due:
        raise Fault("proof", None, _NOT_AS_LOGGED)


async def _decide_again(audit: ServerAudit, championship_id: str) -> SoundChampionship:
    """We read the table before the export, so that the export has every entry behind the table."""
    path = f"/v1/championships/{championship_id}"
    view = await audit.remote.document(path, MAX_REPLY_BYTES)
    export = await audit.remote.document(f"{path}/export", MAX_EXPORT_BYTES, matches="false")
    try:
        file, shown = msgspec.convert(export, ChampionshipFile), msgspec.convert(view, _Shown)
    except msgspec.ValidationError as error:
        raise BadReply(f"{path} is not of the right shape: {error!s:.200}.") from error
    if file.stream != championship_stream(championship_id):
        raise Fault("format", None, f"The server sent the export of {file.stream} for it.")
    sound = audit_championship(file, Findings())
    if not 1 <= shown.seq <= len(sound.history):
        raise Fault("summary", None, f"Its table is after entry {shown.seq}, which it lacks.")
    _check_view(view, shown, sound.history[shown.seq - 1])
    for _ in range(_TRIES):
        if shown.seq >= len(sound.history):
            return sound
        shown = await audit.remote.read(path, _Shown)
    if shown.seq < len(sound.history):
        audit.undecided = f"The table of {file.stream} stays behind its entries."
    return sound


def _check_view(view: JsonObject, shown: _Shown, championship: Championship) -> None:
    """Names and positions are not in the ledger, so they are taken as shown."""
    names = {
        each["player"]: each["name"]
        for each in (*shown.acts, *shown.entrants)
        if isinstance(each.get("player"), str) and isinstance(each.get("name"), str)
    }
    table = standings(championship)
    due = msgspec.to_builtins(championship_view(championship, table, 0, None, names))
    if found := difference(_known(view | {"position": 0}, due), due):
        raise Fault("summary", None, f"The server shows what its entries do not give: {found}.")


def _known(shown: Any, due: Any) -> Any:
    """A newer server may show more fields than we know, and those are left out."""
    if isinstance(shown, dict) and isinstance(due, dict):
        return {name: _known(shown[name], due[name]) for name in due if name in shown}
    if isinstance(shown, list) and isinstance(due, list | tuple):
        return [*map(_known, shown, due), *shown[len(due) :]]
    return shown


async def _still_dealing(audit: ServerAudit, championship: Championship) -> list[str]:
    """A match that waits for a fair deal has no leaf yet. Read the log again after asking."""
    history, dealing = audit.history, []
    for meeting in (championship.meetings[fixture] for fixture in championship.in_play()):
        logged = meeting.match in history.running or meeting.match in history.finished
        if meeting.match and not logged and ready_seconds_of(championship, meeting.entrants):
            match = await audit.remote.read(f"/v1/matches/{meeting.match}", _Match)
            if match.status == "waiting":
                dealing.append(meeting.match)
    return dealing


def _check_begun(
    audit: ServerAudit, championship: Championship, counts_for: dict[str, str], dealing: set[str]
) -> None:
    history, stream = audit.history, championship.head.stream
    for match_id in filter(None, (meeting.match for meeting in championship.meetings)):
        if (other := counts_for.setdefault(match_id, stream)) != stream:
            raise Fault("matches", None, f"Its match {match_id} counts for {other} too.")
        logged = match_id in history.running or match_id in history.finished
        if not logged and match_id not in dealing and match_stream(match_id) not in audit.unproved:
            raise Fault("matches", None, f"It began match {match_id}, which the log lacks.")


def _check_cited(audit: ServerAudit, championship: Championship, seq: int, score: Score) -> None:
    match_id = score.cited.match
    if match := audit.history.finished.get(match_id):
        cited = Citation(match_id, match.seq, match.hash, match.result, match.absent)
        played = PlayedMatch(match.game, match.rated, match.players, match.terms, cited)
        check_score(championship, seq, score, played)
    elif match_stream(match_id) not in audit.unproved:
        raise Fault("matches", seq, f"It scores match {match_id}, whose ending the log lacks.")
