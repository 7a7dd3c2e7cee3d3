"""An operator at the command line."""

from click.testing import CliRunner

from podium.cli import main


def try_admin(service, *arguments):
    env = {"PODIUM_DATABASE_URL": service.database_url}
    return CliRunner(env=env).invoke(main, ["admin", *arguments], catch_exceptions=False)


def admin(service, *arguments):
    done = try_admin(service, *arguments)
    assert done.exit_code == 0, done.output
    return done.stdout
