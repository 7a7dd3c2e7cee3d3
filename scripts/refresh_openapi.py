"""Refreshes docs/openapi.json, the promise to clients: python -m scripts.refresh_openapi"""

import json
from pathlib import Path

import click

from podium.api.app import ROUTERS
from podium.api.openapi import openapi_document
from podium.domain.registry import Registry
from scripts.breaking_changes import Json, breaking_changes

COPY = Path(__file__).parent.parent / "docs/openapi.json"


def present_document() -> Json:
    """With the built-in games only, whatever PODIUM_GAMES says."""
    document: Json = json.loads(json.dumps(openapi_document(ROUTERS, Registry())))
    return document


@click.command()
@click.argument("copy", type=click.Path(dir_okay=False, path_type=Path), default=COPY)
@click.option("--force", is_flag=True, help="Write it even over a breaking change.")
def refresh(copy: Path, force: bool) -> None:
    """Write the OpenAPI document to COPY, unless that would break a client of the one there."""
    document = present_document()
    if copy.exists() and not force:
        try:
            promised = json.loads(copy.read_bytes())
        except ValueError as error:
            raise click.ClickException(
                f"{copy} is not JSON: restore it, or use --force."
            ) from error
        if changes := breaking_changes(promised, document):
            listed = "".join(f"\n  {change}" for change in changes)
            raise click.ClickException(f"These break clients. Undo them, or use --force:{listed}")
    copy.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")
    click.echo(f"Wrote {copy}")


if __name__ == "__main__":
    refresh()
