"""A walk with a phone: finding places, checking in, and a connection that comes and goes."""

import re
import shutil
import sys
from itertools import combinations

import pytest
from playwright.sync_api import expect

from podium.domain.collecting.visits import Point, metres_between
from tests.support.browser import PHONE, Visitor
from tests.support.clients import ok
from tests.support.service import ROOT, NodeProcess, environment
from tests.support.waiting import eventually

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}
LOST = ("net::ERR_FAILED", "net::ERR_INTERNET_DISCONNECTED", "Failed to fetch")


def fix_at(lon, lat):
    return {"longitude": lon, "latitude": lat, "accuracy": 12}


def walker(visit, player, fix, **device):
    device |= SMALL_PHONE
    return visit("map", player, geolocation=fix, permissions=["geolocation"], **device)


def in_view(visitor, selector):
    expect(visitor.page.locator(selector).first).to_be_in_viewport(ratio=0.99)


@pytest.fixture
def overlap(stranger):
    """The two closest places, and the spot between them."""

    def apart(pair):
        ends = (site["geometry"]["coordinates"] for site in pair)
        return metres_between(*(Point(lat=lat, lon=lon) for lon, lat in ends))

    pair = min(combinations(ok(stranger.get("/v1/sites"))["features"], 2), key=apart)
    a, b = (site["geometry"]["coordinates"] for site in pair)
    return pair, fix_at((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)


def test_a_walker_is_led_to_the_nearest_place_and_gets_its_cards_despite_lost_replies(
    visit, ada, overlap
):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    pair, between = overlap
    visitor = walker(visit, ada, fix_at(-0.1276, 51.5072))
    in_view(visitor, ".primary")
    visitor.press("I am here!")
    visitor.sees(".advice", "nearest place with cards left")
    visitor.sees(".guide-line", re.compile(r"1,2\d\d km away"))
    for part in (".visitor", ".pin.selected", ".guide-line a[href*='43.']", ".primary"):
        in_view(visitor, part)

    visitor.context.set_geolocation(between)
    visitor.page.route("**/v1/check-ins", lose_the_reply, times=3)
    visitor.press("I am here!")
    visitor.press("Check in")
    in_view(visitor, ".haul .card")
    visitor.check_page()
    pending = ok(ada.get("/v1/me/pending-cards"))["items"]
    assert {site["id"] for site in pair} <= {card["site"] for card in pending}
    expect(visitor.page.locator(".haul .card")).to_have_count(len(pending))
    visitor.press("Walk on")
    visitor.press("I am here!")
    visitor.sees(".advice", "You have every card here")
    visitor.sees(".guide-line", re.compile(r"\d+ m [a-z-]+, about \d minutes? on foot"))
    visitor.excuse(*LOST)


def test_the_map_and_collection_open_offline_for_their_player_alone(visit, ada, overlap):
    visitor = walker(visit, ada, overlap[1], service_workers="allow")
    page = visitor.page
    visitor.press("I am here!")
    visitor.press("Check in")
    visitor.press("Walk on")
    page.evaluate("navigator.serviceWorker.ready")
    page.wait_for_function("() => localStorage['podium.saved.own'].includes('publish_at')")
    # A proxy's password goes with the request for the manifest only if cookies do.
    visitor.context.add_cookies([{"name": "proxy", "value": "1", "url": visitor.url}])
    with page.expect_request("**/manifest.json") as asked:
        browser_says = visitor.context.new_cdp_session(page).send("Page.getAppManifest")
    assert asked.value.header_value("cookie") == "proxy=1"
    assert browser_says["errors"] == []
    assert "standalone" in browser_says["data"]

    visitor.context.set_offline(True)
    page.reload()
    visitor.sees(".saved")
    visitor.sees(".pin.done")
    visitor.open("collection").sees("h2", "Seen only by you")
    kept = (
        "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(r => r.url)"
    )
    assert not [url for url in page.evaluate(kept) if "/v1/" in url]

    page.evaluate("import('/web/core/device.js').then(({signOut}) => signOut())")
    assert "publish_at" not in page.evaluate("JSON.stringify(localStorage)")
    visitor.redraw()
    visitor.sees("h2", "Still out there")
    expect(page.get_by_text("Seen only by you")).to_have_count(0)
    visitor.excuse(*LOST)


def test_an_upgrade_shows_on_the_next_load_and_is_kept_in_its_turn(
    browser, common_service, tmp_path
):
    shutil.copytree(ROOT / "podium", tmp_path / "podium")
    env = environment(**common_service.settings) | {"PYTHONPATH": f"{tmp_path}:{ROOT}"}
    node = NodeProcess(env, tmp_path / "log", program=[sys.executable, "-P", "-m", "podium"])
    visitor = Visitor(browser, node.url, service_workers="allow")
    try:
        page = visitor.open("map").page
        page.evaluate("navigator.serviceWorker.ready")
        [old] = page.evaluate("caches.keys()")
        node.stop()
        module = tmp_path / "podium/web/pages/map.js"
        module.write_text(module.read_text().replace("I am here!", "Upgraded"))
        page.reload()
        visitor.sees("button", "I am here!")
        node.start()
        page.reload()
        visitor.sees("button", "Upgraded")
        eventually(lambda: old not in page.evaluate("caches.keys()"), 60)
        node.stop()
        page.reload()
        visitor.sees("button", "Upgraded")
    finally:
        visitor.context.close()
        node.stop()
