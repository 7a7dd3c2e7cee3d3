"""Audits a collection by deciding each check-in again."""

from typing import NamedTuple

import msgspec

from podium.domain.audit.chain import WrittenEntry, read_chain
from podium.domain.audit.content import check_all_pinned, load_pinned
from podium.domain.audit.files import CollectionFile
from podium.domain.audit.findings import Fault, Findings, counted, difference
from podium.domain.audit.report import Unreadable
from podium.domain.collecting import collection as rules
from podium.domain.games.florence.cards import CARDS
from podium.domain.ledger.canonical import NotCanonical
from podium.domain.ledger.entry import ENGINE
from podium.domain.log.leaves import Leaf, leaves_of
from podium.domain.refusals import Refusal

# Each check-in is compared with every card before it, so a file's cost grows with the square.
MAX_CARDS = 5_000


class SoundCollection(NamedTuple):
    collection: rules.Collection
    entries: list[WrittenEntry]
    leaves: list[Leaf]


def audit_collection(file: CollectionFile, findings: Findings) -> SoundCollection:
    """This runs every check except those of the proof and of receipts."""
    entries, broken = read_chain(file.stream, file.entries, findings)
    collection, leaves, cards = rules.empty_collection(file.player), [], 0
    card_maps: dict[str, rules.CardMap] = {}
    for entry in entries:
        command = _command_of(entry, file)
        if command.content not in card_maps:
            card_maps[command.content] = load_pinned(
                file.content, command.content, CARDS, entry.seq
            )
        try:
            card_map = card_maps[command.content]
            if isinstance(command, rules.Publish):
                decided = rules.publish(collection, card_map, entry.actor, command, entry.stamp)
            else:
                decided = rules.check_in(collection, card_map, command, entry.stamp)
        except (Refusal, NotCanonical) as refusal:
            raise Fault("rules", entry.seq, f"The rules refuse it: {refusal}") from refusal
        if decided is None:
            raise Fault("rules", entry.seq, "The player already had every card of its site.")
        granting, sealed = decided
        entry.check_against(sealed)
        collection = rules.apply(collection, granting, sealed.hash)
        leaves += leaves_of(sealed)
        if (cards := cards + len(collection.grants[-1].cards)) > MAX_CARDS:
            raise Unreadable(f"This build reads collections of at most {MAX_CARDS:,} cards.")
    if broken:
        raise broken
    check_all_pinned(file.content, set(card_maps))
    findings.passed("content", f"{counted(len(card_maps), 'card set')}: valid, and as pinned.")
    findings.passed("rights", "Every check-in is the player's own.")
    findings.passed("rules", "Deciding every check-in again grants the same cards.")
    if found := difference(file.cards, collection.cards(), "cards"):
        raise Fault("summary", None, f"The entries lead to other cards: {found}.")
    findings.passed("summary", "`cards` is what the entries lead to.")
    return SoundCollection(collection, entries, leaves)


def note_unproved_visits(findings: Findings) -> None:
    detail = (
        "A check-in records the distance that a phone reported, and a phone can lie. "
        "A discreet one records no distance, so that visit is the server's word."
    )
    findings.not_proved("position", detail)


def _command_of(entry: WrittenEntry, file: CollectionFile) -> rules.CheckIn | rules.Publish:
    player = file.player
    discreet = entry.command.get("type") == "publish" and file.format != "podium-collection/1"
    if entry.actor not in ((player, ENGINE) if discreet else (player,)) or player == ENGINE:
        raise Fault("rights", entry.seq, f"{entry.actor} cannot check in for {player}.")
    try:
        if discreet:
            return msgspec.convert(entry.command, rules.Publish)
        return msgspec.convert(entry.command, rules.CheckIn)
    except msgspec.ValidationError as error:
        raise Fault("rules", entry.seq, f"Its command is not a check-in: {error}.") from error
