"""Prints text that strangers wrote."""

import sys

import click


def printable(text: str) -> str:
    """Control codes, and whatever the output cannot encode, become escapes on a single line."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    encoding = sys.stdout.encoding or "ascii"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def say(text: str = "", colour: str | None = None) -> None:
    click.secho(printable(text), fg=colour)


class CannotRead(click.ClickException):
    """The command exits 2, because it has no verdict on the file."""

    exit_code = 2

    def __init__(self, detail: str) -> None:
        super().__init__(printable(detail))
