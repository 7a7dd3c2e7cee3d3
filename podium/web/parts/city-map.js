// A map to drag and zoom, in Web Mercator, with the Arno and a pin for each place.

import { fill, h, range, svg } from "../core/dom.js";
import { apart } from "../core/geometry.js";
import { distance } from "../core/words.js";
import { onGestures } from "./gestures.js";

const TILE = 256;
const TILE_HOST = "https://tile.openstreetmap.org";
const [FURTHEST, CLOSEST] = [0, 18];
const EQUATOR_M = 40_075_017;
const ARNO_WIDTH_M = 100;
const TAP_REACH_PX = 28;

/** Roughly the river's middle, downstream, as longitude and latitude. @type {Point[]} */
const ARNO = [
  [11.335, 43.769],
  [11.315, 43.766],
  [11.3, 43.7648],
  [11.288, 43.7642],
  [11.278, 43.7646],
  [11.271, 43.7652],
  [11.2645, 43.7658],
  [11.2588, 43.7664],
  [11.2556, 43.7671],
  [11.2531, 43.768],
  [11.2503, 43.769],
  [11.2473, 43.7703],
  [11.2426, 43.7724],
  [11.2362, 43.7752],
  [11.228, 43.7778],
  [11.219, 43.7808],
  [11.21, 43.7845],
  [11.2, 43.7885],
  [11.188, 43.7885],
  [11.17, 43.782],
];

/** A longitude and latitude on a world one unit square. @type {(place: Point) => Point} */
const project = ([lon, lat]) => [
  (lon + 180) / 360,
  (1 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / Math.PI) / 2,
];

/** @typedef {{id: string, name: string, place: Point, radius: number, done: boolean}} Pin */

/** @type {(pins: Pin[], choose: (id: string) => void) => {element: HTMLElement, fit(some: {place: Point}[]): void, zoomBy(steps: number): void, select(id: string): void, locate(place: Point): void, showTiles(on: boolean): void}} */
export function cityMap(pins, choose) {
  const [tiles, ground, markers] = [svg("g.tiles"), svg("g"), svg("g")];
  const scene = svg(
    "svg",
    { role: "img", "aria-label": "Map of the places, which are also in the list" },
    tiles,
    ground,
    markers,
  );
  const scaleBar = h("span.scale-bar");
  const element = h("div.city", scene, scaleBar);
  let [zoom, centre, selected, tiled] = [15, project(pins[0]?.place ?? ARNO[9]), "", false];
  /** @type {Point | null} */
  let visitor = null;
  /** The map zooms to fit these pins once it has a size. @type {{place: Point}[] | null} */
  let wanted = null;

  const size = () => TILE * 2 ** zoom;
  /** @type {(place: Point) => Point} */
  const onScreen = (place) => toScreen(project(place));
  /** @type {(point: Point) => Point} */
  const toScreen = ([x, y]) => [
    (x - centre[0]) * size() + element.clientWidth / 2,
    (y - centre[1]) * size() + element.clientHeight / 2,
  ];
  const pixels = (/** @type {number} */ metres) =>
    (metres * size() * Math.cosh(Math.PI * (1 - 2 * centre[1]))) / EQUATOR_M;

  function drawTiles() {
    const level = Math.round(zoom);
    const [count, side] = [2 ** level, size() / 2 ** level];
    const span = (/** @type {number} */ middle, /** @type {number} */ length) =>
      range(
        Math.max(0, Math.floor(middle * count - length / 2 / side)),
        Math.min(count - 1, Math.floor(middle * count + length / 2 / side)),
      );
    const held = new Map([...tiles.children].map((tile) => [tile.getAttribute("href"), tile]));
    for (const column of tiled ? span(centre[0], element.clientWidth) : []) {
      for (const row of span(centre[1], element.clientHeight)) {
        const href = `${TILE_HOST}/${level}/${column}/${row}.png`;
        const tile = held.get(href) ?? tiles.appendChild(svg("image", { href }));
        const [x, y] = toScreen([column / count, row / count]);
        for (const [name, value] of Object.entries({ x, y, width: side + 0.5, height: side + 0.5 }))
          tile.setAttribute(name, `${value}`);
        held.delete(href);
      }
    }
    held.forEach((tile) => tile.remove());
  }

  /** Names as many places as fit without touching, the selected one first. */
  function labels() {
    const dots = [...pins.map(({ place }) => place), ...(visitor ? [visitor] : [])];
    const taken = dots.map(onScreen).map(([x, y]) => [x - 8, x + 8, y]);
    return pins
      .toSorted((a, b) => Number(b.id === selected) - Number(a.id === selected))
      .map(({ id, name, place }) => {
        const [[x, y], width] = [onScreen(place), name.length * 7.2];
        const clear = (/** @type {number} */ from) =>
          from > 0 &&
          from + width < element.clientWidth &&
          !taken.some(
            ([left, right, top]) => from < right && from + width > left && Math.abs(top - y) < 14,
          );
        const from = [x + 13, x - 13 - width].find(clear) ?? (id === selected ? x + 13 : null);
        if (from === null) return null;
        taken.push([from, from + width, y]);
        return svg(
          id === selected ? "text.selected" : "text",
          from > x ? { x: from, y } : { x: x - 13, y, "text-anchor": "end" },
          name,
        );
      });
  }

  function draw() {
    if (!element.clientWidth) return;
    if (wanted) fit(wanted);
    drawTiles();
    const dot = (
      /** @type {string} */ style,
      /** @type {Point} */ [cx, cy],
      /** @type {number} */ r,
    ) => svg(`circle.${style}`, { cx, cy, r });
    const [x, y] = onScreen(ARNO[12]);
    fill(
      ground,
      !tiled && [
        svg("polyline.river", {
          points: ARNO.map(onScreen).join(" "),
          "stroke-width": Math.max(4, pixels(ARNO_WIDTH_M)),
        }),
        svg("text.river-name", { transform: `translate(${x} ${y}) rotate(31)` }, "Arno"),
      ],
      pins.map(({ id, place, radius }) =>
        dot(id === selected ? "reach.selected" : "reach", onScreen(place), pixels(radius)),
      ),
    );
    fill(
      markers,
      pins.map(({ id, place, done }) =>
        dot(
          `pin.${done ? "done" : ""}.${id === selected ? "selected" : ""}`,
          onScreen(place),
          id === selected ? 10 : 7,
        ),
      ),
      labels(),
      visitor && [
        dot("visitor", onScreen(visitor), 7),
        svg("text.you", { x: onScreen(visitor)[0], y: onScreen(visitor)[1] - 21 }, "You"),
      ],
    );
    const metres =
      [50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000, 100_000, 500_000, 2_000_000].find(
        (length) => pixels(length) > 50,
      ) ?? 5_000_000;
    scaleBar.style.width = `${pixels(metres)}px`;
    fill(scaleBar, distance(metres));
  }

  /** @param {{place: Point}[]} some */
  function fit(some) {
    wanted = element.clientWidth || !some.length ? null : some;
    if (!element.clientWidth || !some.length) return;
    const [xs, ys] = [0, 1].map((axis) => some.map(({ place }) => project(place)[axis]));
    const spread = (/** @type {number[]} */ values) => Math.max(...values) - Math.min(...values);
    centre = [Math.min(...xs) + spread(xs) / 2, Math.min(...ys) + spread(ys) / 2];
    zoom = Math.log2(
      Math.min((element.clientWidth - 70) / spread(xs), (element.clientHeight - 76) / spread(ys)) /
        TILE,
    );
    zoom = Math.min(zoom, CLOSEST - 1);
    zoomBy(0);
  }

  /** @param {number} steps */
  function zoomBy(steps) {
    move([0, 0], [0, 0], steps);
  }

  /** Zooms, and brings what is at one offset from the middle to another. @type {(from: Point, to: Point, steps: number) => void} */
  function move(from, to, steps) {
    const held = [centre[0] + from[0] / size(), centre[1] + from[1] / size()];
    zoom = Math.max(FURTHEST, Math.min(CLOSEST, zoom + steps));
    centre = [held[0] - to[0] / size(), held[1] - to[1] / size()];
    draw();
  }

  /** @type {(point: Point) => Point} */
  const fromMiddle = ([x, y]) => [x - element.clientWidth / 2, y - element.clientHeight / 2];
  onGestures(scene, {
    move: (from, to, steps) => move(fromMiddle(from), fromMiddle(to), steps),
    tap(at) {
      const gap = (/** @type {Pin} */ { place }) => apart(onScreen(place), at);
      const [nearest] = pins.toSorted((a, b) => gap(a) - gap(b));
      if (nearest && gap(nearest) < TAP_REACH_PX) choose(nearest.id);
    },
  });
  new ResizeObserver(draw).observe(element);

  return {
    element,
    fit,
    zoomBy,
    select(id) {
      selected = id;
      const place = pins.find((pin) => pin.id === id)?.place;
      const [x, y] = place ? onScreen(place) : [0, 0];
      if (
        place &&
        (x < 30 || y < 30 || x > element.clientWidth - 30 || y > element.clientHeight - 30)
      )
        centre = project(place);
      draw();
    },
    locate(place) {
      visitor = place;
      draw();
    },
    showTiles(on) {
      tiled = on;
      draw();
    },
  };
}
