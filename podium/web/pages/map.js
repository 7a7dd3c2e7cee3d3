// The city's places, and checking in at them.

import { address, entropy, get, getAll, post } from "../core/api.js";
import { content } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { metresBetween, whereAmI } from "../core/geolocation.js";
import { ensurePlayer } from "../core/guest.js";
import { me } from "../core/session.js";
import { recall, remember } from "../core/storage.js";
import { count, distance } from "../core/words.js";
import { cardFace } from "../parts/card.js";
import { cityMap } from "../parts/city-map.js";
import { button, confirmed, explain, heading, loading, panel } from "../parts/feedback.js";
import { checkbox } from "../parts/forms.js";
import { pendingCards, whenPublic } from "../parts/new-cards.js";

/** @typedef {import("../parts/city-map.js").Pin & {cards: string[]}} Stop */

const DISCREETLY =
  "Nobody sees a check-in at first. In one to two days, or sooner if you choose to play its cards, " +
  "the place goes on the public record under your name, for good. People can then tell the day of " +
  "your visit, but not the time.";
const OPENLY =
  "The place, the time and your distance from it go on the public record under your name, at once " +
  "and for good. Anyone can see where you are.";
const AS_A_NEW_GUEST =
  "This also makes you a guest account, and its starting time is public, so the time of this one " +
  "visit can be guessed.";

/** Says what becomes public, before a player's first check-in of each kind. @param {boolean} discreet */
async function agreesToCheckIn(discreet) {
  const key = () => `told.${discreet ? "discreet" : "open"}.${me()?.id}`;
  if (recall(key())) return true;
  const consequence = [
    discreet ? DISCREETLY : OPENLY,
    discreet && !me() && AS_A_NEW_GUEST,
    "Your coordinates are never stored.",
  ]
    .filter(Boolean)
    .join(" ");
  if (!(await confirmed("What becomes public", consequence, "Check in"))) return false;
  await ensurePlayer();
  remember(key(), true);
  return true;
}

/** The four fifths of the places that lie closest together. @param {Stop[]} stops */
function centreOf(stops) {
  const middle = /** @type {Point} */ (
    [0, 1].map(
      (axis) => stops.map(({ place }) => place[axis]).sort((a, b) => a - b)[stops.length >> 1],
    )
  );
  return stops
    .toSorted((a, b) => metresBetween(a.place, middle) - metresBetween(b.place, middle))
    .slice(0, Math.ceil(stops.length * 0.8));
}

/** @type {View} */
export async function mapPage({ parts: [wanted], query }) {
  const sites = await get("/v1/sites", { set: query.get("set") });
  const player = me()?.id;
  /** @type {[CardSet, Owned[]]} */
  const [set, collection] = await Promise.all([
    content(sites.content),
    player ? getAll(`/v1/players/${player}/collection`, { set: sites.set }) : [],
  ]);
  const owned = new Set(
    [...collection, ...(await pendingCards(sites.set))].map(({ card }) => card),
  );
  /** @type {Stop[]} */
  const stops = sites.features.map(
    (/** @type {any} */ { id, geometry, properties: { name, radius_m, cards } }) => ({
      id,
      name,
      cards,
      place: geometry.coordinates,
      radius: radius_m,
      done: false,
    }),
  );
  const map = cityMap(stops, choose);
  const [chosen, list, outcome] = [h("div.stack"), h("ul.places"), h("div", { role: "status" })];
  /** @type {Stop | undefined} */
  let selected;

  /** @param {string | undefined} id */
  function choose(id) {
    selected = stops.find((stop) => stop.id === id);
    for (const stop of stops) stop.done = stop.cards.every((card) => owned.has(card));
    map.select(selected?.id ?? "");
    fill(outcome);
    fill(
      chosen,
      selected
        ? [
            h("h2", selected.name),
            h(
              "p.hint",
              selected.done
                ? "You have every card of this place."
                : `Come within ${distance(selected.radius)} to collect these cards.`,
            ),
            h(
              "div.cards",
              set.cards.filter((card) => selected?.cards.includes(card.id)).map(cardFace),
            ),
          ]
        : [
            h("h2", "Where are you?"),
            h(
              "p.hint",
              "Stand at one of the places and check in. Your location is sent only when you press the button.",
            ),
          ],
    );
    fill(
      list,
      stops
        .toSorted((a, b) => a.name.localeCompare(b.name))
        .map((stop) =>
          h(
            "li",
            h(
              "button",
              {
                type: "button",
                "aria-pressed": stop === selected,
                "data-key": stop.id,
                onclick: () => choose(stop.id),
              },
              h("span", stop.name),
              h(
                stop.done ? "span.tag.playing" : "small",
                stop.done ? "collected" : count(stop.cards.length, "card"),
              ),
            ),
          ),
        ),
    );
  }

  /** Checks in at the place where the visitor stands. Of several it takes the selected one, and with none the nearest. */
  async function checkIn() {
    const discreet = Boolean(discretion.querySelector(":checked"));
    if (!(await agreesToCheckIn(discreet))) return;
    fill(outcome, loading("Finding you…"));
    const { longitude: lon, latitude: lat, accuracy } = await whereAmI();
    map.locate([lon, lat]);
    const gap = (/** @type {Stop} */ { place }) => metresBetween(place, [lon, lat]);
    const byDistance = stops.toSorted((a, b) => gap(a) - gap(b));
    const within = byDistance.filter((stop) => gap(stop) <= stop.radius);
    const stop =
      within.find((each) => each === selected && !each.done) ??
      within.find(({ done }) => !done) ??
      within[0] ??
      selected ??
      byDistance[0];
    choose(stop.id);
    /** @type {{granted: string[], publish_at?: string}} */
    const { granted, publish_at } = await post("/v1/check-ins", {
      set: sites.set,
      site: stop.id,
      lat,
      lon,
      accuracy_m: accuracy,
      entropy: entropy(),
      discreet,
    });
    granted.forEach((card) => owned.add(card));
    choose(stop.id);
    fill(
      outcome,
      h(
        "p.success",
        granted.length
          ? `${count(granted.length, "new card")} for your collection!`
          : "Welcome back. There is nothing new here.",
      ),
      publish_at && h("p.hint", `Only you can see this visit until ${whenPublic(publish_at)}.`),
    );
  }

  /** @param {boolean} on */
  function showTiles(on) {
    remember("tiles", on);
    map.showTiles(on);
    tileCredit.hidden = !on;
  }
  const tileCredit = h(
    "a.tile-credit",
    { href: "https://www.openstreetmap.org/copyright" },
    "© OpenStreetMap contributors",
  );
  const tiles = checkbox("Streets from openstreetmap.org", {
    checked: recall("tiles") === true,
    onchange: () => showTiles(Boolean(tiles.querySelector(":checked"))),
  });
  map.element.append(tileCredit);
  showTiles(recall("tiles") === true);
  choose(wanted);
  map.fit(selected && !centreOf(stops).includes(selected) ? stops : centreOf(stops));
  const discretion = checkbox("Discreet: hide my visit for a day or two", { checked: true });
  const here = button("primary.large", "I am here!", () =>
    checkIn().catch((error) => fill(outcome, h("p.problem", explain(error)))),
  );
  const body = h(
    "div.match.atlas",
    heading(
      sites.name,
      `${count(stops.length, "place")} hold cards for your deck.`,
      h("a.button", { href: address("#/collection", { set: query.get("set") }) }, "My collection"),
    ),
    h(
      "div.stage",
      map.element,
      h(
        "div.row",
        button("", "Centre", () => map.fit(centreOf(stops))),
        button("", "Whole city", () => map.fit(stops)),
        tiles,
      ),
    ),
    h(
      "div.side",
      h("section.panel", stops.length > 0 && [here, discretion], outcome, chosen),
      panel("Places", list),
    ),
    h("div.below", h("p.hint", sites.credit)),
  );
  return { title: sites.name, body };
}
