// The city's places, the walker among them, and checking in.

import { address } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { locator, mayLocate, metresBetween } from "../core/geolocation.js";
import { recall, remember } from "../core/storage.js";
import { count, distance } from "../core/words.js";
import { cardFace } from "../parts/card.js";
import { cityMap } from "../parts/city-map.js";
import { button, explain, heading, loading, panel } from "../parts/feedback.js";
import { checkbox } from "../parts/forms.js";
import { agreesToCheckIn, checkInAt, explainTrouble, showNewCards } from "../walking/check-in.js";
import { cardsIn, openCity } from "../walking/city.js";
import { directionsTo, way } from "../walking/directions.js";

/** @typedef {import("../walking/check-in.js").Stop} Stop */

// The server measures along the ellipsoid, which differs from a sphere by less than this.
const LEEWAY = 1.006;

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
export async function mapPage({ parts: [wanted], query, signal }) {
  const { sites, set, holdings, staleness } = await openCity(query.get("set"));
  const owned = new Set(cardsIn(holdings));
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
  const [guide, offer, list] = [h("div.guide-line"), h("div.cards"), h("ul.places")];
  const outcome = h("div.stack", { role: "status" });
  /** @type {Stop | undefined} */
  let selected;
  /** @type {Point | undefined} */
  let walker;

  const gap = (/** @type {Stop} */ { place }) => (walker ? metresBetween(place, walker) : Infinity);
  const inReach = (/** @type {Stop} */ stop) => gap(stop) <= stop.radius * LEEWAY;
  const left = () => stops.filter(({ done }) => !done).sort((a, b) => gap(a) - gap(b));

  /** @param {Stop} stop */
  function advice(stop) {
    if (stop.done) return "You have every card of this place.";
    if (inReach(stop)) return "You are close enough to check in.";
    const reach = `Come within ${distance(stop.radius)}.`;
    return walker ? `${way(walker, stop.place)}. ${reach}` : reach;
  }

  const showGuide = () =>
    fill(
      guide,
      selected
        ? [h("div", h("h2", selected.name), h("p.hint", advice(selected))), directionsTo(selected)]
        : h(
            "p.hint",
            "Walk to a red pin and check in for its cards. Your location is sent only then.",
          ),
    );

  /** @param {Stop} stop */
  const row = (stop) =>
    h(
      "li",
      h(
        "button",
        {
          type: "button",
          "aria-pressed": stop === selected,
          "data-key": stop.id,
          onclick() {
            choose(stop.id);
            map.element.scrollIntoView({ block: "nearest" });
          },
        },
        h("span", stop.name),
        stop.done
          ? h("span.tag.playing", "collected")
          : h("small", count(stop.cards.length, "card"), walker && ` · ${distance(gap(stop))}`),
      ),
    );

  /** @param {string | undefined} id */
  function choose(id) {
    selected = stops.find((stop) => stop.id === id);
    for (const stop of stops) stop.done = stop.cards.every((card) => owned.has(card));
    map.select(selected?.id ?? "");
    fill(outcome);
    showGuide();
    fill(offer, set.cards.filter((card) => selected?.cards.includes(card.id)).map(cardFace));
    const order = stops.toSorted((a, b) =>
      walker ? gap(a) - gap(b) : a.name.localeCompare(b.name),
    );
    fill(list, order.map(row));
  }

  const findWalker = locator(({ longitude, latitude }) => {
    map.locate((walker = [longitude, latitude]));
    showGuide();
  }, signal);

  function locate() {
    fill(outcome, loading("Finding you…"));
    return findWalker();
  }

  /** Selects a place, and shows it and the walker together. @param {Stop | undefined} stop */
  function leadTo(stop) {
    choose(stop?.id);
    if (walker) map.fit([{ place: walker }, ...(stop ? [stop] : [])]);
  }

  /** @param {Child[]} message */
  function say(...message) {
    fill(outcome, message);
    actions.scrollIntoView({ block: "nearest" });
  }

  async function checkIn() {
    const fix = await locate();
    const here = left().filter(inReach);
    const onward = () =>
      left().length ? "The nearest place with cards left is:" : "Your collection is complete.";
    if (!here.length) {
      leadTo(left()[0]);
      const why = stops.some(inReach) ? "You have every card here." : "You are not at a place yet.";
      return say(h("p.advice", `${why} ${onward()}`));
    }
    const discreet = Boolean(discretion.querySelector(":checked"));
    fill(outcome);
    if (!(await agreesToCheckIn(discreet))) return;
    fill(outcome, loading("Checking in…"));
    const before = new Set(owned);
    const { publishAt, trouble } = await checkInAt(sites.set, here, fix, discreet, owned);
    const cards = set.cards.filter(({ id }) => owned.has(id) && !before.has(id));
    if (signal.aborted) return;
    choose(undefined);
    leadTo(left()[0]);
    say(
      trouble
        ? h("p.problem", explainTrouble(trouble, fix))
        : h("p.success", `You got ${count(cards.length, "new card")}. ${onward()}`),
    );
    const places = here.filter(({ done }) => done).map(({ name }) => name);
    if (cards.length) showNewCards(cards, places, publishAt);
  }

  /** @type {(work: () => Promise<unknown>) => () => Promise<unknown>} */
  const reported = (work) => () => work().catch((error) => say(h("p.problem", explain(error))));
  const findMe = reported(async () => {
    await locate();
    leadTo(selected ?? left()[0]);
  });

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
  mayLocate().then((allowed) => void (allowed && findWalker().catch(() => {})));

  const discretion = checkbox("Discreet: hide my visit for a day or two", { checked: true });
  const actions = h(
    "div.actions",
    outcome,
    guide,
    stops.length > 0 && button("primary.large", "I am here!", reported(checkIn)),
  );
  /** @type {(label: string, text: string, by: number) => HTMLElement} */
  const zoom = (label, text, by) =>
    h("button.icon", { type: "button", "aria-label": label, onclick: () => map.zoomBy(by) }, text);
  const body = h(
    "div.atlas",
    heading(
      sites.name,
      `${count(stops.length, "place")} hold cards for your deck.`,
      h("a.button", { href: address("#/collection", { set: query.get("set") }) }, "My collection"),
    ),
    h(
      "div.chart",
      staleness,
      map.element,
      // The tools are beside the map, not on it, so that they can hide no pin.
      h(
        "div.row.tools",
        zoom("Zoom in", "+", 1),
        zoom("Zoom out", "−", -1),
        button("", "Find me", findMe),
        button("", "Centre", () => map.fit(centreOf(stops))),
        button("", "All", () => map.fit(stops)),
      ),
    ),
    h(
      "div.stack.aside",
      h("section.panel", actions, discretion, tiles, offer),
      panel("Places", list),
    ),
    h("p.hint.source", sites.credit),
  );
  return { title: sites.name, body };
}
