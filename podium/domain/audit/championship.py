"""Audits a championship by deciding each command again, and holds it to the matches it cites."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from podium.domain.audit.chain import WrittenEntry, read_chain
from podium.domain.audit.files import ChampionshipFile
from podium.domain.audit.findings import Fault, Findings, counted, difference, shown
from podium.domain.audit.report import AuditedTerms, Report
from podium.domain.championships import commands as c
from podium.domain.championships import referee
from podium.domain.championships.export import summary_of
from podium.domain.championships.matches import ready_seconds_of, seats_of
from podium.domain.championships.state import Championship
from podium.domain.ledger.canonical import NotCanonical, canonical_json
from podium.domain.ledger.entry import match_stream
from podium.domain.log.leaves import Leaf
from podium.domain.log.records import record_leaves_of
from podium.domain.refusals import Forbidden, NotNow, Refusal


class SoundChampionship(NamedTuple):
    """`history` is the championship after each entry; `scores` has each `score` by its seq."""

    history: list[Championship]
    entries: list[WrittenEntry]
    scores: dict[int, c.Score]
    # The second log must hold these.
    leaves: list[Leaf]


class PlayedMatch(NamedTuple):
    """What the audit of a finished match proved."""

    game: str
    rated: bool
    players: tuple[str | None, ...]
    terms: AuditedTerms
    cited: c.Citation


def audit_championship(file: ChampionshipFile, findings: Findings) -> SoundChampionship:
    """This runs every check except those of the championship's matches and of receipts."""
    entries, broken = read_chain(file.stream, file.entries, findings)
    if not entries:
        raise broken or Fault("complete", 1, "The file has no entries.")
    history: list[Championship] = []
    scores = {}
    leaves = []
    for entry in entries:
        step = _decide(file, history[-1] if history else None, entry)
        entry.check_against(step.sealed)
        history.append(step.championship)
        leaves += record_leaves_of(step.sealed)
        if isinstance(step.entry.command, c.Score):
            scores[entry.seq] = step.entry.command
    if broken:
        raise broken
    if history[-1].progress.ratings:
        detail = "The ratings behind the seeds are the server's word: `verify --all` checks them."
        findings.not_proved("ratings_unchecked", detail)
    findings.passed("rights", "Every actor had the right to its command, at that moment.")
    findings.passed("rules", "Deciding every command again gives the same fixtures and points.")
    if found := difference(file.championship, summary_of(history[-1]), "championship"):
        raise Fault("summary", len(entries), f"The entries lead to another table: {found}.")
    findings.passed("summary", "The standings are what the entries lead to.")
    return SoundChampionship(history, entries, scores, leaves)


def check_score(championship: Championship, seq: int, score: c.Score, played: PlayedMatch) -> None:
    """The match must be the one that the fixture called for, and must end as the entry says."""
    terms, meeting = championship.terms, championship.meetings[score.fixture]
    options = terms.rounds[meeting.round].options
    due = {
        "game": terms.game,
        "rated": terms.rated,
        "clock": terms.clock,
        "ready_seconds": ready_seconds_of(championship, meeting.entrants) or None,
        # A later rules version may add options of its own.
        "options": played.terms.options | options,
        "seats": seats_of(championship, meeting.entrants),
        "players": [championship.players[entrant] for entrant in meeting.entrants],
    }
    real: dict[str, object] = {
        "game": played.game,
        "rated": played.rated,
        "players": played.players,
    }
    real |= msgspec.structs.asdict(played.terms)
    real["ready_seconds"] = played.terms.ready_seconds or None
    if found := difference(_plain(real), due):
        raise Fault("matches", seq, f"Match {score.cited.match} is not the fixture's: {found}.")
    if found := difference(_plain(score.cited), played.cited, "cited"):
        raise Fault("matches", seq, f"Match {score.cited.match} ended otherwise: {found}.")


def check_enclosed_matches(
    file: ChampionshipFile,
    sound: SoundChampionship,
    verify: Callable[[Any], Report],
    findings: Findings,
) -> None:
    """A file must hold all the matches that it cites, or none."""
    if spare := file.matches.keys() - {score.cited.match for score in sound.scores.values()}:
        raise Fault("matches", None, f"No entry cites the match {shown(min(spare))}.")
    if not file.matches:
        if sound.scores:
            detail = "The file leaves its matches out, so their results are the server's word."
            findings.not_proved("matches_left_out", detail)
        return
    caveats = defaultdict(list)
    for seq, score in sound.scores.items():
        match_id = score.cited.match
        if match_id not in file.matches:
            raise Fault("matches", seq, f"It cites match {match_id}, which the file lacks.")
        report = verify(file.matches[match_id])
        if failure := report.failure:
            raise Fault("matches", failure.seq, failure.reason, failure.stream)
        check_score(sound.history[-1], seq, score, _played(seq, match_id, report))
        for caveat in report.not_proved:
            caveats[caveat.code].append(f"{match_id}: {caveat.detail}")
    count = counted(len(sound.scores), "match", "matches")
    findings.passed("matches", f"{count} played again: each is its fixture's, and ended as cited.")
    for code, found in caveats.items():
        where = counted(len(found), "match", "matches")
        findings.not_proved(code, f"In {where}, starting with {found[0]}")


def note_unlogged(findings: Findings) -> None:
    detail = (
        "The file has no proof of the championship's own entries: only `podium verify --all` or a "
        "receipt shows that the server has not written them afresh, or left the last ones out."
    )
    findings.not_proved("championship_unlogged", detail)


def _played(seq: int, match_id: str, report: Report) -> PlayedMatch:
    match = report.match
    if report.stream != match_stream(match_id) or match is None or match.result is None:
        raise Fault("matches", seq, f"What the file has for {match_id} is not that finished match.")
    cited = c.Citation(match_id, report.seq or 0, report.hash or "", match.result, match.absent)
    return PlayedMatch(match.game, match.rated, match.players, match.terms, cited)


def _decide(
    file: ChampionshipFile, before: Championship | None, entry: WrittenEntry
) -> referee.Step:
    try:
        command = msgspec.convert(entry.command, c.Command)
        if before is not None:
            return referee.execute(before, entry.actor, command, entry.stamp)
        if isinstance(command, c.Create):
            own_id = file.championship["id"]
            return referee.open_championship(own_id, entry.actor, command, entry.stamp)
    except msgspec.ValidationError as error:
        raise Fault("rules", entry.seq, f"Its command is not valid here: {error}.") from error
    except (Forbidden, NotNow) as refusal:
        raise Fault("rights", entry.seq, f"{entry.actor} may not do this: {refusal}") from refusal
    except (Refusal, NotCanonical) as refusal:
        raise Fault("rules", entry.seq, f"The rules refuse it: {refusal}") from refusal
    raise Fault("rules", 1, "A championship begins with `create`.")


def _plain(value: object) -> Any:
    return msgspec.json.decode(canonical_json(value))
