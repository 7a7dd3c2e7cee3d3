"""Finding the servers' programs: installed ones that work, else fetched ones."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from podium.services.local.account import Account
from podium.services.local.errors import LaunchError
from podium.services.local.fetch import Package, fetched

OLDEST_POSTGRES = 14
FETCHED_POSTGRES = 17
OLDEST_REDIS = (6, 2)

_USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/libexec/postgresql*",
    "usr/local/pgsql/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
    "opt/homebrew/bin",
    "usr/local/bin",
    "usr/bin",
)
_VERSION = re.compile(r"(?:\(PostgreSQL\) | v=)(\d+)(?:\.(\d+))?")


def find_postgres(
    names: Sequence[str], major: int | None, account: Account, report: Callable[[str], None]
) -> Path:
    """A folder with all these programs, of the major version that the data needs or the newest."""
    folders = dict.fromkeys(program.resolve().parent for program in _installed(names[0]))
    usable: dict[int, Path] = {}
    for folder in folders:
        majors = {_version(folder / name, account)[0] for name in names}
        if len(majors) == 1 and min(majors) >= OLDEST_POSTGRES:
            usable.setdefault(min(majors), folder)
    wanted = major or max(usable, default=FETCHED_POSTGRES)
    if wanted in usable:
        return usable[wanted]
    package = Package(f"Postgres {wanted}", f"postgresql {wanted}.*", f"postgresql-{wanted}")
    try:
        return _fetch_program(package, names[0], account, report).parent
    except LaunchError as error:
        if major is None:
            raise
        others = f", only {', '.join(map(str, sorted(usable)))}" if usable else ""
        raise LaunchError(
            f"The data folder was written by Postgres {major}, and no other major version can "
            f"open it. That one was not found{others}.\n{error}"
        ) from error


def find_redis(account: Account, report: Callable[[str], None]) -> Path:
    # Symbolic links are not followed. Debian's redis-server is a link to a program that chooses
    # what to do by the name it is run under.
    for name in ("redis-server", "valkey-server"):
        for program in _installed(name):
            if _version(program, account) >= OLDEST_REDIS:
                return program
    package = Package("Redis", "redis-server >=7.2,<9", "redis")
    return _fetch_program(package, "redis-server", account, report)


def _source() -> str:
    source = os.environ.get("PODIUM_LOCAL_SERVERS", "").strip().lower() or "auto"
    if source not in ("auto", "installed", "fetch"):
        raise LaunchError(f"PODIUM_LOCAL_SERVERS must be auto, installed or fetch, not {source!r}.")
    return source


def _installed(name: str) -> Iterator[Path]:
    if _source() == "fetch":
        return
    on_path = [Path(folder) for folder in os.get_exec_path()]
    usual = [folder for pattern in _USUAL_PLACES for folder in sorted(Path("/").glob(pattern))]
    for folder in dict.fromkeys(on_path + usual):
        if folder.is_absolute() and _is_binary(folder / name):
            yield folder / name


def _is_binary(program: Path) -> bool:
    """A script is a wrapper or a shim, which picks a version of its own and hides the real pid."""
    try:
        with program.open("rb") as file:
            return file.read(2) != b"#!"
    except OSError:
        return False


def _version(program: Path, account: Account) -> tuple[int, int]:
    """The version, or (0, 0) for a program that this user cannot run."""
    found = _VERSION.search(account.output_of([program, "--version"]))
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def _fetch_program(
    package: Package, name: str, account: Account, report: Callable[[str], None]
) -> Path:
    if _source() == "installed":
        raise LaunchError(
            f"No usable {package.title} is installed, and PODIUM_LOCAL_SERVERS=installed "
            "forbids fetching it."
        )
    prefix = fetched(package, report)
    program = prefix / "bin" / name
    if _version(program, account) == (0, 0):
        account.require_way_to(prefix, "Choose another folder with PODIUM_CACHE_DIR.")
        raise LaunchError(
            f"The fetched {program} does not run on this machine. Delete {prefix} to fetch it "
            f"again, or install {package.title}."
        )
    return program
