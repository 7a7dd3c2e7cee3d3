"""`podium serve`: the service, with its own Postgres and Redis unless it is given URLs."""

import contextlib
import resource
import signal
import threading
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from podium.cli._listening import listen, url_of
from podium.cli._service import data_dir_option, settings_for
from podium.services.local.errors import LaunchError
from podium.services.local.servers import LocalServers
from podium.services.runtime.logs import configure_logs, log

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_WANTED_OPEN_FILES = 100_000


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
@data_dir_option
@click.option(
    "--workers",
    type=click.IntRange(1, 16),
    default=1,
    show_default=True,
    help="Processes that share the port.",
)
@click.option(
    "--demo/--no-demo",
    default=None,
    help="Play a few matches if the ledger is empty.  [default: with Podium's own Postgres]",
)
def command(host: str, port: int, data_dir: Path | None, workers: int, demo: bool | None) -> None:
    """Run the service. Without PODIUM_DATABASE_URL and PODIUM_REDIS_URL it starts its own."""
    settings = settings_for(data_dir)
    _allow_many_connections()
    _interrupt_once()
    configure_logs(settings.log_level)
    serving = threading.Event()
    own = LocalServers(
        settings.folder,
        postgres=not settings.database_url,
        redis=not settings.redis_url,
        report=partial(_report, serving),
    )
    try:
        with listen(host, port) as listener, own, _reviving(own):
            serving.set()
            settings = replace(
                settings,
                database_url=settings.database_url or own.database_url,
                redis_url=settings.redis_url or own.redis_url,
            )
            demo = own.postgres is not None if demo is None else demo
            on_ready = partial(_welcome, url_of(listener), settings.folder)
            # These modules are slow to load, and a port in use should be reported before that.
            if workers == 1:
                from podium.api.worker import run_worker

                run_worker(settings, listener, demo, on_ready)
            else:
                from podium.api.supervisor import run_workers

                run_workers(workers, settings, listener, demo, on_ready)
            _ignore_signals()
    except KeyboardInterrupt:
        pass
    except LaunchError as error:
        raise click.ClickException(str(error)) from error


def _report(serving: threading.Event, message: str) -> None:
    """A start's progress is for the person who waits. What happens later is for the log."""
    if serving.is_set():
        log.warning("local_servers", detail=message)
    else:
        click.echo(message, err=True)


def _welcome(url: str, folder: Path, demos: Sequence[str]) -> None:
    lines = [
        f"Podium is ready at {url}",
        f"  Play       {url}/",
        f"  API        {url}/docs",
        f'  Register   curl {url}/v1/players -d \'{{"name": "Ada"}}\'',
        f"  Matches    curl {url}/v1/matches",
        *(f"  Demo       podium replay {url}/v1/matches/{demo}" for demo in demos[:1]),
        f"  Data       {folder}",
        "Ctrl-C stops it.",
    ]
    click.echo("\n".join(lines))


@contextlib.contextmanager
def _reviving(servers: LocalServers) -> Iterator[None]:
    stopping = threading.Event()

    def watch() -> None:
        while not stopping.wait(1):
            servers.revive()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _interrupt_once() -> None:
    """Any stop signal unwinds like Ctrl-C, and a second one cannot cut the clean-up short."""

    def interrupt(*_: object) -> None:
        _ignore_signals()
        raise KeyboardInterrupt

    for number in _STOP_SIGNALS:
        signal.signal(number, interrupt)


def _ignore_signals() -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = _WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_OPEN_FILES)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
