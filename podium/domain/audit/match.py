"""Audits a match by putting each of its commands to the referee again."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import msgspec

from podium.domain.audit.chain import WrittenEntry, read_chain
from podium.domain.audit.content import check_all_pinned, load_pinned
from podium.domain.audit.files import MatchFile
from podium.domain.audit.findings import Fault, Findings, counted, difference, shown
from podium.domain.audit.keys import EnclosedKeys
from podium.domain.audit.pools import Pools
from podium.domain.audit.report import AuditedMatch, AuditedTerms, UnknownRules
from podium.domain.audit.signatures import Signatures
from podium.domain.championships.matches import absent_seats
from podium.domain.ledger.canonical import NotCanonical
from podium.domain.log.leaves import Leaf, leaves_of
from podium.domain.matches import commands as c
from podium.domain.matches import referee
from podium.domain.matches.chance import commitment
from podium.domain.matches.export import summary_of
from podium.domain.matches.game import Edition, NoFacts
from podium.domain.matches.match import Match
from podium.domain.matches.signatures import Known, StaleSignature
from podium.domain.refusals import Forbidden, NotNow, Refusal
from podium.domain.registry import Registry
from podium.domain.signing.jws import BadSignature

Watcher = Callable[[referee.Step], object]


class SoundMatch(NamedTuple):
    outcome: AuditedMatch
    entries: list[WrittenEntry]
    leaves: list[Leaf]


def audit_match(
    file: MatchFile,
    registry: Registry,
    pools: Pools,
    keys: EnclosedKeys,
    findings: Findings,
    watch: Watcher,
) -> SoundMatch:
    """This runs every check except those of the proofs and of receipts."""
    entries, broken = read_chain(file.stream, file.entries, findings)
    if not entries:
        raise broken or Fault("complete", 1, "The file has no entries.")
    step = _open(file, entries[0], registry, findings)
    watch(step)
    leaves, draws, early_draws, stirred = [], 0, 0, False
    hashes: dict[int, str] = {}
    known, signatures = Known(keys.leaves, hashes), Signatures(keys)
    for entry in entries[1:]:
        before, step = step.match, _decide(step.match, entry, known)
        hashes[before.head.seq] = before.head.hash
        signatures.take(before, step.entry)
        if isinstance(step.entry.command, c.Start):
            pools.trace(step.match, findings)
        entry.check_against(step.sealed)
        watch(step)
        if step.match.status != before.status:
            leaves += leaves_of(step.sealed)
        stirred = stirred or bool(step.entry.command.entropy)
        draws += step.words_drawn
        early_draws += 0 if stirred else step.words_drawn
    if broken:
        raise broken
    findings.passed("rights", "Every actor had the right to its command, at that moment.")
    findings.passed("rules", "Deciding every command again gives the same events.")
    match = step.match
    _check_ending(file, match, findings)
    pools.check_none_spare()
    _note_what_is_unproved(match, draws, early_draws, findings)
    signatures.conclude(match, findings)
    if any(entry.command["type"] == "timeout" for entry in entries):
        findings.not_proved("times", "That a clock ran out rests on the server's own time stamps.")
    terms = match.created
    outcome = AuditedMatch(
        game=terms.game,
        rules=terms.rules,
        rated=terms.rated,
        players=match.players,
        result=match.result,
        draws=draws,
        draws_before_entropy=early_draws,
        terms=AuditedTerms(
            dict(sorted(terms.options.items())), terms.seats, terms.clock, terms.ready_seconds
        ),
        absent=absent_seats(match),
        signed=signatures.by_seat(match),
        removed=tuple(signatures.removed),
        fair_deal=signatures.fair_deal(match),
    )
    return SoundMatch(outcome, entries, leaves)


def _open(
    file: MatchFile, entry: WrittenEntry, registry: Registry, findings: Findings
) -> referee.Step:
    edition = _edition_of(entry, registry)
    command = _command_of(entry, edition)
    if not isinstance(command, c.Create):
        raise Fault("rules", 1, "A match begins with `create`.")
    seed = _committed_seed(file.seed, entry)
    findings.passed("seed", "The seed is the one that entry 1 committed to.")
    try:
        content = _load_content(file, edition, command, findings)
        step = referee.open_match(
            file.match["id"], edition, content, seed, entry.actor, command, entry.stamp
        )
    except (Refusal, NotCanonical) as refusal:
        raise _refused(entry, refusal) from refusal
    entry.check_against(step.sealed)
    return step


def _edition_of(entry: WrittenEntry, registry: Registry) -> Edition:
    game, rules = entry.command.get("game"), entry.command.get("rules")
    if not isinstance(game, str) or not isinstance(rules, int):
        raise Fault("rules", 1, "It does not create a match of some game and rules version.")
    edition = registry.find(game, rules)
    if edition is None:
        raise UnknownRules(registry.how_to_get(game, rules), game)
    return edition


def _committed_seed(text: str, entry: WrittenEntry) -> bytes:
    if not re.fullmatch("[0-9a-f]{64}", text):
        raise Fault("seed", 1, "The file's seed is not 64 hex digits in lower case.")
    seed = bytes.fromhex(text)
    match entry.events:
        case [{"seed_commitment": committed}, *_] if committed == commitment(seed):
            return seed
    raise Fault("seed", 1, "The file's seed is not the one that it committed to.")


def _load_content(
    file: MatchFile, edition: Edition, command: c.Create, findings: Findings
) -> dict[str, Any]:
    wanted = edition.content_ids(referee.settle_options(edition, command.options, command.rated))
    if command.content.keys() != wanted.keys():
        raise Fault("content", 1, "It does not pin the kinds of content that its game uses.")
    content = {}
    for kind in (kind for kind in edition.content if kind.name in wanted):
        pinned = command.content[kind.name]
        content[kind.name] = load_pinned(file.content, pinned, kind, seq=1)
        if (given := file.content[pinned].get("id")) != wanted[kind.name]:
            asked = f"Its options ask for the {kind.name} {shown(wanted[kind.name])}"
            raise Fault("content", 1, f"{asked}, and it pins {shown(given)}.")
    check_all_pinned(file.content, set(command.content.values()))
    findings.passed("content", f"{counted(len(content), 'document')}: valid, and as pinned.")
    return content


def _decide(match: Match, entry: WrittenEntry, known: Known) -> referee.Step:
    if match.over:
        raise Fault("complete", entry.seq, "It follows the end of the match.")
    command = _command_of(entry, match.edition)
    try:
        return referee.execute(match, entry.actor, command, entry.stamp, known)
    except (Refusal, NotCanonical) as refusal:
        raise _refused(entry, refusal) from refusal


@cache
def _command_decoder(edition: Edition) -> msgspec.json.Decoder[c.Command]:
    return msgspec.json.Decoder(c.command_union(edition.schemas.action))


def _command_of(entry: WrittenEntry, edition: Edition) -> c.Command:
    try:
        # Decoding is quicker than `convert`, which builds the union's lookup table on every call.
        return _command_decoder(edition).decode(msgspec.json.encode(entry.command))
    except msgspec.ValidationError as error:
        raise Fault("rules", entry.seq, f"Its command is not valid here: {error}.") from error


def _refused(entry: WrittenEntry, refusal: Refusal | NotCanonical) -> Fault:
    if isinstance(refusal, BadSignature | StaleSignature):
        return Fault("signatures", entry.seq, refusal.detail)
    if isinstance(refusal, Forbidden | NotNow):
        return Fault("rights", entry.seq, f"{entry.actor} may not do this: {refusal}")
    return Fault("rules", entry.seq, f"The rules refuse it: {refusal}")


def _check_ending(file: MatchFile, match: Match, findings: Findings) -> None:
    last = match.head.seq
    if not match.over:
        raise Fault("complete", last + 1, "The file stops before it, and the match is not over.")
    findings.passed("complete", f"The match is {match.status} at entry {last}; nothing follows.")
    if found := difference(file.match, summary_of(match), "match"):
        raise Fault("summary", last, f"The entries lead to another ending: {found}.")
    findings.passed("summary", "`match` is what the entries lead to.")


def _note_what_is_unproved(match: Match, draws: int, early_draws: int, findings: Findings) -> None:
    if early_draws:
        detail = (
            f"{early_draws:,} of {counted(draws, 'draw')} came before any entropy sent after "
            "entry 1, so the server could have picked its seed to suit them."
        )
        findings.not_proved("draws_before_entropy", detail)
    if draws:
        detail = (
            "The server knew the seed: it could have leaked it, or steered by its bots' moves "
            "and by the order of simultaneous commands."
        )
        findings.not_proved("server_knew_seed", detail)
    if (
        match.setup
        and match.setup.facts != NoFacts()
        and not match.edition.pools(match.setup.facts)
    ):
        detail = "The facts that the match started from, such as ages, are the server's word."
        findings.not_proved("facts", detail)
