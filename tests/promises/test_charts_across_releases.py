"""The released chart rules give way to today's, and rulings follow. Both auditors look on."""

import json

from podium.domain.rulings.rulings import MatchVoided, PutBackOnCharts, TakenOffCharts
from tests.support.charts import beaten, contested, make_ruling
from tests.support.clients import ok
from tests.support.public_log import finished, started


def chart(client):
    rows = ok(client.get("/v1/charts/pig", params={"sort": "rating"}))["items"]
    return {row["name"]: (row["rank"], row["wins"], row["rating"]) for row in rows}


def test_charts_and_audits_agree_from_the_release_on(release, service, tmp_path):
    def audit(program, *options):
        done = program.podium("verify", "--all", node.url, *options, **service.settings)
        return done.returncode, done.stdout + done.stderr

    def passes(*options):
        code, said = audit(service, "--json", *options)
        assert code == 0, said
        return json.loads(said)

    node = release.start_node(service)
    ada, bea, cy = map(node.register, ("Ada", "Bea", "Cy"))
    farmed = finished(ada, bea, rated=True)
    begun, untouched = contested(cy, bea), started(cy, ada, rated=True)
    as_released = chart(ada)
    assert as_released == {"Ada": (1, 1, 1083), "Bea": (2, 0, 956)}
    passes()
    node.stop()

    node = service.start_node()
    ada, bea, cy = (player.via(node) for player in (ada, bea, cy))
    assert chart(ada) == as_released
    bea.do("resign", begun)
    assert chart(ada)["Cy"][1] == 1
    saved = ("--state-dir", tmp_path / "audits")
    assert audit(release, *saved)[0] == 0
    assert passes(*saved)["replayed"] == 1

    ada.do("resign", untouched)
    assert chart(ada)["Cy"][1] == 1
    code, said = audit(release)
    assert (code, "too old" in said) == (2, True), said

    beaten(ada, cy)
    make_ruling(service, MatchVoided(farmed["id"], "cheating"))
    make_ruling(service, TakenOffCharts(cy.id, "abuse"))
    ruled = chart(ada)
    assert (list(ruled), ruled["Ada"][:2], ruled["Bea"]) == (["Ada", "Bea"], (1, 1), (2, 0, 956))
    assert service.podium("rebuild").returncode == 0
    assert chart(ada) == ruled
    passes(*saved)
    assert audit(release)[0] == 2

    service.sql("delete from chart_absentees")
    code, said = audit(service)
    assert (code, f"player:{cy.id}" in said) == (1, True), said
    service.sql("insert into chart_absentees values ($1)", cy.id)
    make_ruling(service, PutBackOnCharts(cy.id, "appeal"))
    assert "Cy" in chart(ada)
    passes()
