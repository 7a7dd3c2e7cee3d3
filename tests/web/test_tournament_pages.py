"""Making and running tournaments on a phone."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.championships import ask, await_end, enter, read
from tests.support.clients import BOT, OPEN, ok


def confirm(visitor, label):
    visitor.page.get_by_role("dialog").get_by_role("button", name=label).click()


def test_an_organiser_makes_a_private_knockout_and_runs_it(visit, node, ada, bea):
    organiser = visit("championships/new/pig?format=knockout", ada, **PHONE)
    page, name, cy = organiser.page, f"<i>{ada.name[-6:]} cup", node.register()
    page.get_by_label("Name").first.fill(name)
    page.get_by_label("Places", exact=False).first.fill("8")
    page.get_by_label("Bots among them").fill("4")
    page.get_by_label("I play too").uncheck()
    page.get_by_label("Clock").select_option("300")
    page.get_by_label("Invite players").fill(f"{cy.name}\n{ada.name}")
    organiser.press("Create the championship")
    organiser.sees(".problem", "you need no invitation")
    page.get_by_label("Invite players").fill(f" {cy.name}\n\n{cy.name}")
    organiser.check_page()
    organiser.press("Create the championship")
    organiser.sees("h1", name)
    organiser.sees(".panel", f"Invited: {cy.name}.")
    link = page.get_by_label("Link to share").input_value()
    cup = {"id": page.url.rpartition("/")[2]}

    guest = visit("championships", bea, **PHONE)
    guest.sees("h1", "Championships")
    expect(guest.page.locator(f"[data-key='{cup['id']}']")).to_have_count(0)
    guest.open(f"championship/{cup['id']}").sees(".hint", "This is private")
    guest.page.goto(link)
    guest.sees(".terms", "5 minutes a move")
    guest.press("Enter")
    organiser.sees("tbody", bea.name)

    ok(ask(cy, "join", cup))
    organiser.sees("tbody", cy.name)
    page.get_by_text("Entrants and name").click()
    page.get_by_label("Remove an entrant").select_option(label=cy.name)
    organiser.check_page()
    organiser.press("Remove")
    confirm(organiser, "Remove")
    guest.sees(".item", f"Removed {cy.name}")
    organiser.press("Start now")
    confirm(organiser, "Start")
    guest.sees(".bracket .fixture", "Bye")
    guest.sees(".bracket .fixture.playing", bea.name)
    guest.check_page()
    organiser.press("Call it off")
    confirm(organiser, "Call it off")
    guest.sees(".item", "Called it off")


def test_a_swiss_and_heats_show_their_tables(visit, ada):
    race = {"table_size": 4, "rounds": [{}] * 2, "options": {"laps": 1}}
    league = await_end(ada, enter(ada, "pig", [BOT] * 5, format="swiss"))
    heats = await_end(ada, enter(ada, "formula-elf", [BOT] * 7, format="heats", **race))
    visitor = visit(f"championship/{league['id']}", **PHONE)
    tie_breaks = [str(row["buchholz"]) for row in league["standings"]]
    expect(visitor.page.locator("tbody td:nth-child(4)")).to_have_text(tie_breaks)
    visitor.check_page()
    visitor.press("Audit")
    visitor.sees(".verdict.pass")
    visitor.open(f"championship/{heats['id']}").sees("h3", "Final")
    expect(visitor.page.locator(".fixture")).to_have_count(3)
    visitor.check_page()


def test_leaving_just_as_it_starts_asks_first(visit, ada, bea):
    cup = enter(ada, "formula-elf", [OPEN, OPEN], rated=True, options={"laps": 2})
    ok(ask(bea, "join", cup))
    visitor = visit(f"championship/{cup['id']}", bea, **PHONE)
    for term in ("count for the charts", "1 day a move", "Level", "Laps2"):
        visitor.sees(".terms", term)

    def start_first(route):
        ok(ask(ada, "join", cup))
        route.continue_()

    visitor.page.route("**/leave", start_first)
    visitor.press("Leave")
    visitor.sees("dialog", "It has just started")
    confirm(visitor, "Cancel")
    visitor.excuse("409")
    assert [entrant["withdrawn"] for entrant in read(bea, cup)["entrants"]] == [False, False]
