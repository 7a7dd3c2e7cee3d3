"""Checking in over HTTP, and a second city."""

import json

from click.testing import CliRunner

from podium.cli import main
from tests.support.florence import FLORENCE, florence_document


def at(site, cards=FLORENCE, **changes):
    """The body of a check-in from a site's very centre."""
    place = cards.sites[site]
    fix = {"lat": place.lat_e7 / 1e7, "lon": place.lon_e7 / 1e7, "accuracy_m": 10}
    return {"site": site, **fix, **changes}


def check_in(player, body, key=None):
    headers = {"Idempotency-Key": key} if key else {}
    return player.post("/v1/check-ins", json=body, headers=headers)


def city(set_id):
    """The base cards of Florence, and one card to collect, in Siena."""
    card = {"id": "palio", "name": "Palio", "category": "symbol", "value": 3, "color": "red"}
    site = {"id": "campo", "name": "Piazza del Campo", "radius_m": 100, "cards": ["palio"]}
    base = [each for each in florence_document()["cards"] if each.get("base")]
    return {
        "id": set_id,
        "cards": [*base, card | {"theme": "contrade"}],
        "sites": [site | {"lat_e7": 433184000, "lon_e7": 113316000}],
    }


def podium(*arguments, service=None):
    """Runs the command line in this process, which is far cheaper than starting one."""
    env = {"PODIUM_DATABASE_URL": service.database_url if service else None}
    if service:
        env["PODIUM_DATA_DIR"] = str(service.settings["data_dir"])
    return CliRunner(env=env).invoke(main, list(map(str, arguments)), catch_exceptions=False)


def saved(folder, document):
    path = folder / "document.json"
    path.write_text(json.dumps(document))
    return path
