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
from podium.services.local.servers import postgres_program


def program_for(name: str, server_major: int, data_dir: Path) -> Path:
    """The server's own version if it can be had: a newer one may write what the server refuses."""
    try:
        return find_postgres([name], server_major, Account.ourselves(), _report) / name
    except LaunchError:
        return postgres_program(name, data_dir)


def dump(program: Path, url: str, snapshot: str) -> Generator[bytes]:
    with _running(program, url, "--format=custom", f"--snapshot={snapshot}") as child:
        assert child.stdout is not None
        while chunk := child.stdout.read(CHUNK_BYTES):
            yield chunk


def load(program: Path, url: str, chunks: Iterable[bytes]) -> None:
    """Loads all of the dump or none of it."""
    options = ("--single-transaction", "--no-owner", "--no-privileges", "--no-tablespaces")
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
def _running(program: Path, url: str, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    bare, secret = _without_password(url)
    with tempfile.TemporaryFile() as complaints:
        child = subprocess.Popen(
            [program, "--no-password", f"--dbname={bare}", *options],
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
