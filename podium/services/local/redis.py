"""The local Redis. It keeps nothing on disk: all that matters is in Postgres."""

import signal
import socket
from pathlib import Path

from podium.services.local.account import Account
from podium.services.local.folder import DataFolder
from podium.services.local.server import Server


class Redis(Server):
    title = "Redis"
    programs = ("redis-server", "valkey-server")
    stop_signal = signal.SIGTERM

    def __init__(self, folder: DataFolder, account: Account, sockets: Path, program: Path) -> None:
        super().__init__(folder, account, sockets)
        self._program = program
        self._socket = sockets / "redis.sock"

    @property
    def url(self) -> str:
        return f"unix://{self._socket}"

    def _launch(self) -> None:
        # Redis would load a dump at its start, and one exists if someone has sent it SAVE.
        (self._sockets / "dump.rdb").unlink(missing_ok=True)
        settings = {
            "port": "0",
            "unixsocket": str(self._socket),
            "unixsocketperm": "700",
            "dir": str(self._sockets),
            "save": "",
            "appendonly": "no",
            "proc-title-template": f"{{title}} {self._mark}",
        }
        options = [word for name, value in settings.items() for word in (f"--{name}", value)]
        self._run([self._program, *options], until=self._answers)

    def _answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(1)
            try:
                connection.connect(str(self._socket))
                connection.sendall(b"PING\r\n")
                return connection.recv(16).startswith(b"+PONG")
            except OSError:
                return False
