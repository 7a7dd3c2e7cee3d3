"""The user that the servers run as: ourselves, or an unprivileged one when we are root."""

import os
import pwd
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from podium.services.local.errors import LaunchError

# The servers inherit none of our environment. PG* variables and locales would change how they
# behave, and they have no need of our secrets.
_ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
_NOBODY = 65534


def is_root() -> bool:
    return os.geteuid() == 0


def make_folder(folder: Path, mode: int) -> None:
    """Make a folder and its missing parents, whatever the umask. Existing ones keep their mode."""
    for path in (*reversed(folder.parents), folder):
        if not path.exists():
            with suppress(FileExistsError):
                path.mkdir(mode)
                path.chmod(mode)


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    gid: int

    @classmethod
    def ourselves(cls) -> Self:
        return cls._numbered(os.geteuid(), os.getegid())

    @classmethod
    def for_servers(cls, home: Path) -> Self:
        """Postgres refuses root, so root runs it as whoever owns its files already."""
        if not is_root():
            return cls.ourselves()
        if home.exists() and (status := home.stat()).st_uid != 0:
            return cls._numbered(status.st_uid, status.st_gid or _NOBODY)
        for name in ("postgres", "nobody"):
            with suppress(KeyError):
                user = pwd.getpwnam(name)
                return cls(name, user.pw_uid, user.pw_gid)
        return cls._numbered(_NOBODY, _NOBODY)

    @classmethod
    def _numbered(cls, uid: int, gid: int) -> Self:
        try:
            return cls(pwd.getpwuid(uid).pw_name, uid, gid)
        except KeyError:
            return cls(str(uid), uid, gid)

    def spawn(
        self,
        command: Sequence[str | Path],
        *,
        output: IO[bytes] | int = subprocess.DEVNULL,
        stdin: int = subprocess.DEVNULL,
        pass_fds: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        """Start a program in a session of its own, which the terminal's Ctrl-C does not reach."""
        switching = self.uid != os.geteuid()
        return subprocess.Popen(
            command,
            stdin=stdin,
            stdout=output,
            stderr=subprocess.STDOUT,
            pass_fds=pass_fds,
            env=_ENVIRONMENT,
            cwd="/",
            umask=0o077,
            start_new_session=True,
            user=self.uid if switching else None,
            group=self.gid if switching else None,
            extra_groups=[] if switching else None,
        )

    def output_of(self, command: Sequence[str | Path]) -> str:
        """What a quick program prints, or nothing if this user cannot run it."""
        try:
            process = self.spawn(command, output=subprocess.PIPE)
        except OSError:
            return ""
        with process:
            try:
                output, _ = process.communicate(timeout=20)
            except subprocess.TimeoutExpired:
                return ""
            finally:
                process.kill()
        return output.decode(errors="replace") if process.returncode == 0 else ""

    def can_enter(self, folder: Path, pass_fds: Sequence[int] = ()) -> bool:
        # A real `cd` honours access control lists, which the folder's mode bits would not show.
        return self.spawn(["/bin/sh", "-c", 'cd "$0"', folder], pass_fds=pass_fds).wait() == 0

    def require_way_to(self, folder: Path, advice: str) -> None:
        """Fail, naming the parent at fault, unless this user can enter the folder."""
        if self.can_enter(folder):
            return
        closed = next((p for p in reversed(folder.parents) if not self.can_enter(p)), folder)
        raise LaunchError(
            f"Postgres refuses to run as root, so the local servers run as the user {self.name}, "
            f"who cannot reach {folder} because {closed} is closed to that user. {advice}"
        )

    def take(self, folder: Path) -> None:
        """Become the owner of a folder that root made or copied, and of all that it holds."""
        if not is_root() or folder.stat().st_uid == self.uid:
            return
        # The top folder changes hands last, so its new owner cannot alter it during the walk.
        for parent, folders, files in os.walk(folder, topdown=False):
            for name in (*files, *folders):
                os.lchown(Path(parent, name), self.uid, self.gid)
        os.chown(folder, self.uid, self.gid)
