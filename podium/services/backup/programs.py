"""pg_dump and pg_restore. The password goes in their environment, which other users cannot see."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from podium.services.backup.archive import CHUNK_BYTES, BackupTrouble
from podium.services.local.account import Account
from podium.services.local.errors import LaunchError, last_lines
from podium.services.local.programs import find_postgres

# A newer program may write what an older server refuses, as 17's does. These pairs do work.
_NEWER_THAT_SERVE = {14: (15, 16), 15: (16,), 17: (18,)}
# A dump starts with the version of its format, which no older pg_restore than this can read.
_OLDEST_READER = {b"PGDMP\x01\x0f": 16, b"PGDMP\x01\x10": 17}


def program_for(name: str, server_major: int, dump_start: bytes = b"") -> Path:
    """One whose work this server can restore: of its own version, if that can be had."""
    oldest = _OLDEST_READER.get(dump_start[:7], 0)
    serving = (server_major, *_NEWER_THAT_SERVE.get(server_major, ()))
    majors = [major for major in serving if major >= oldest]
    if not majors:
        raise BackupTrouble(
            f"The backup was written by pg_dump {oldest} or newer, and Postgres {server_major}"
            f" cannot load that. Restore it into Postgres {oldest} or newer."
        )
    for major in majors:
        with contextlib.suppress(LaunchError):
            return find_postgres([name], major, Account.ourselves(), _report) / name
    raise BackupTrouble(
        f"This needs {name} {majors[0]}, which is not installed and could not be fetched: another"
        f" version's work may not restore on Postgres {server_major}. Install it (on Debian,"
        f" postgresql-client-{majors[0]}), or put its folder on the PATH."
    )


def dump(program: Path, url: str, snapshot: str) -> Generator[bytes]:
    with _running(program, url, "--format=custom", f"--snapshot={snapshot}") as child:
        assert child.stdout is not None
        while chunk := child.stdout.read(CHUNK_BYTES):
            yield chunk


def listing(program: Path, chunks: Iterable[bytes]) -> str:
    """The dump's table of contents."""
    with tempfile.NamedTemporaryFile() as listed:
        _feed(program, None, chunks, "--list", "--verbose", f"--file={listed.name}")
        return listed.read().decode(errors="replace")


def load(program: Path, url: str, chunks: Iterable[bytes], items: Iterable[str]) -> None:
    """Loads all of these items of the dump, or none of them."""
    options = ("--single-transaction", "--no-owner", "--no-privileges", "--no-tablespaces")
    with tempfile.NamedTemporaryFile("w") as wanted:
        print(*items, sep="\n", file=wanted, flush=True)
        _feed(program, url, chunks, *options, f"--use-list={wanted.name}")


def _feed(program: Path, url: str | None, chunks: Iterable[bytes], *options: str) -> None:
    with _running(program, url, *options) as child, contextlib.suppress(BrokenPipeError):
        assert child.stdin is not None
        child.stdin.writelines(chunks)


def _without_password(url: str) -> tuple[str, dict[str, str]]:
    """The URL for a command line, and the variables that make up for what it lost."""
    parts = urlsplit(url)
    login, _, hosts = parts.netloc.rpartition("@")
    user, _, password = login.partition(":")
    query = dict(parse_qsl(parts.query))
    in_query = query.pop("password", "")
    query.pop("sslpassword", None)
    place = f"{user}@{hosts}" if user else hosts
    bare = f"postgresql://{place}{parts.path}?{urlencode(query, quote_via=quote)}".rstrip("?")
    password = unquote(password) or in_query
    return bare, {"PGPASSWORD": password} if password else {}


@contextlib.contextmanager
def _running(program: Path, url: str | None, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    bare, secret = _without_password(url) if url else (None, {})
    database = [f"--dbname={bare}"] if bare else []
    with tempfile.TemporaryFile() as complaints:
        child = subprocess.Popen(
            [program, "--no-password", *database, *options],
            env={**os.environ, **secret},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
        )
        try:
            yield child
        except BaseException:
            child.kill()
            raise
        finally:
            child.communicate()
        if child.returncode:
            complaints.seek(0)
            raise BackupTrouble(f"{program} failed:\n{last_lines(complaints.read())}")


def _report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
