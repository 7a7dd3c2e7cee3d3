"""Replies about the public logs."""

from podium.domain.records import Record


class LogLeaves(Record, frozen=True):
    """Leaves in order, each `<kind> <stream> <seq> <hash>`."""

    items: list[str]
