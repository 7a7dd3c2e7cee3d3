"""Checks what needs no rules: each entry's form, its place in its stream, and its hash."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

import msgspec

from podium.domain.audit.findings import Fault, Findings, counted, difference, shown
from podium.domain.ledger.entry import FORMAT_VERSION, Head, Sealed, Stamp, chain_hash
from podium.domain.ledger.instants import is_instant
from podium.domain.matches.seats import Id
from podium.domain.records import JsonObject, Record

Hash = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]
Salt = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{32}\Z")]

# This gives canonical JSON (RFC 8785) for every value that the ledger allows. We need not look for
# other values: an entry that holds one cannot equal the entry that the rules give, and content that
# holds one does not load.
sorted_json = msgspec.json.Encoder(order="sorted").encode


class Receipt(NamedTuple):
    """The hash of an entry, as someone saw it when it was made."""

    seq: int
    hash: str


class WrittenEntry(Record, frozen=True):
    """An entry as a file has it. Its command and events are not yet believed."""

    v: int
    stream: str
    seq: int
    at: str
    actor: Id
    command: JsonObject
    events: list[Any]
    salt: Salt
    hash: str

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.at, self.salt)

    def check_against(self, decided: Sealed) -> None:
        """The chain holds up to here, so equal hashes mean equal entries."""
        if decided.hash != self.hash:
            due = msgspec.json.decode(decided.with_hash()) | {"hash": self.hash}
            found = difference(msgspec.structs.asdict(self), due)
            raise Fault("rules", self.seq, f"Deciding it again gives another entry: {found}.")


class Chain(NamedTuple):
    """The entries before the first broken link, and what is wrong with that link."""

    entries: list[WrittenEntry]
    fault: Fault | None


def read_chain(stream: str, documents: Iterable[Any], findings: Findings) -> Chain:
    head = Head(stream)
    entries: list[WrittenEntry] = []
    for document in documents:
        try:
            entry = next_link(head, document)
        except Fault as fault:
            return Chain(entries, fault)
        entries.append(entry)
        head = Head(stream, entry.seq, entry.hash, entry.at)
    detail = "well formed, in order, and each hashed onto the one before"
    findings.passed("chain", f"{counted(len(entries), 'entry', 'entries')}: {detail}.")
    return Chain(entries, None)


def next_link(head: Head, document: Any) -> WrittenEntry:
    seq = head.seq + 1
    try:
        entry = msgspec.convert(document, WrittenEntry)
    except msgspec.ValidationError as error:
        raise Fault("chain", seq, f"It is not a well-formed entry: {error}.") from error
    unhashed = document.copy()
    del unhashed["hash"]
    if entry.seq != seq:
        reason = f"Entry {entry.seq} stands in its place: one is missing, repeated or out of order."
    elif entry.hash != chain_hash(head.hash, sorted_json(unhashed)):
        reason = "Its hash does not follow from its contents and the hash before it."
    elif entry.v != FORMAT_VERSION:
        reason = f"Its version is {entry.v}, and this format holds version {FORMAT_VERSION} only."
    elif entry.stream != head.stream:
        reason = f"It belongs to the stream {shown(entry.stream)}, not to {head.stream}."
    elif not is_instant(entry.at):
        reason = f"Its time, {shown(entry.at)}, is not a UTC time to the millisecond."
    elif entry.at < head.at:
        reason = f"Its time, {entry.at}, is before that of the entry before it."
    else:
        return entry
    raise Fault("chain", seq, reason)


def check_receipts(
    entries: Sequence[WrittenEntry], receipts: Sequence[tuple[int, str]], findings: Findings
) -> None:
    for seq, seen in sorted(receipts):
        if not 1 <= seq <= len(entries):
            raise Fault(
                "receipts", seq, "You hold a receipt for it, and the file does not have it."
            )
        if entries[seq - 1].hash != seen:
            reason = "Its hash is not the one on your receipt: it or an earlier entry was changed."
            raise Fault("receipts", seq, reason)
    if receipts:
        last = max(seq for seq, _ in receipts)
        findings.passed("receipts", f"The entries up to {last} are those that your receipts saw.")
