// How far a place is and which way, and a link to the walker's own map app.

import { h } from "../core/dom.js";
import { metresBetween } from "../core/geolocation.js";
import { count, distance } from "../core/words.js";

const WINDS = [
  "north",
  "north-east",
  "east",
  "south-east",
  "south",
  "south-west",
  "west",
  "north-west",
];
const WALKED_IN_A_MINUTE_M = 70;
const LONGEST_WALK_M = 6000;

/** "350 m north-east, about 5 minutes on foot". @type {(from: Point, to: Point) => string} */
export function way(from, to) {
  const metres = metresBetween(from, to);
  if (metres > LONGEST_WALK_M) return `${distance(metres)} away`;
  const east = (to[0] - from[0]) * Math.cos((from[1] * Math.PI) / 180);
  const wind = WINDS.at(Math.round((Math.atan2(east, to[1] - from[1]) * 4) / Math.PI));
  const minutes = count(Math.ceil(metres / WALKED_IN_A_MINUTE_M), "minute");
  return `${distance(metres)} ${wind}, about ${minutes} on foot`;
}

/** The link names the place alone, never where the walker is. @param {{place: Point}} stop */
export function directionsTo({ place: [lon, lat] }) {
  if (/Android/.test(navigator.userAgent))
    return h("a.button", { href: `geo:${lat},${lon}?q=${lat},${lon}` }, "Directions");
  const href = /iPhone|iPad|Macintosh/.test(navigator.userAgent)
    ? `https://maps.apple.com/?daddr=${lat},${lon}&dirflg=w`
    : `https://www.openstreetmap.org/directions?engine=fossgis_osrm_foot&route=%3B${lat},${lon}`;
  return h("a.button", { href, target: "_blank", rel: "noreferrer" }, "Directions");
}
