// Where a track's spaces lie, and the drawing of its road.

import { svg } from "../core/dom.js";
import { apart } from "../core/geometry.js";

/** @typedef {Space & {shape: Point[], centre: Point}} Plotted */
/** @typedef {ReturnType<typeof layOut>} Layout */

/** @param {Point[]} points */
export function bounds(points) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    points.reduce(
      ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])],
      [Infinity, -Infinity],
    ),
  );
  return {
    left,
    top,
    width: right - left,
    height: bottom - top,
    x: (left + right) / 2,
    y: (top + bottom) / 2,
  };
}

/** @type {(points: Point[]) => Point} */
const mean = (points) =>
  points.reduce(
    ([x, y], point) => [x + point[0] / points.length, y + point[1] / points.length],
    [0, 0],
  );

/**
 * A track with no shapes of its own is drawn as a ring.
 * @type {(space: Space, track: Track) => Point[]}
 */
function onRing({ front, lane = 0 }, { length }) {
  return [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ].map(([ahead, across]) => {
    const [angle, radius] = [
      (2 * Math.PI * (front - 1 + ahead)) / length,
      11 * length + 60 - 20 * (lane + across),
    ];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
}

/** The middle of a polygon that runs down one side of a lane and back up the other. @param {Point[]} shape */
function middle(shape) {
  const centre = mean(shape);
  if (shape.length <= 4 || shape.length % 2) return centre;
  const half = shape.length / 2;
  const inner = [Math.floor((half - 1) / 2), Math.ceil((half - 1) / 2)];
  return mean(inner.flatMap((index) => [shape[index], shape[shape.length - 1 - index]]));
}

/** @param {Point[]} shape */
const area = (shape) =>
  Math.abs(
    shape.reduce(
      (sum, [x, y], index) =>
        sum + x * (shape.at(index - 1)?.[1] ?? 0) - y * (shape.at(index - 1)?.[0] ?? 0),
      0,
    ),
  ) / 2;

/** Lays a track out with its long side across. @param {Track} track */
export function layOut(track) {
  const shapes = track.spaces.map((space) =>
    space.shape?.length ? space.shape : onRing(space, track),
  );
  const upright = bounds(shapes.flat());
  /** @type {(point: Point) => Point} */
  const turn = ([x, y]) => (upright.height > upright.width ? [-y, x] : [x, y]);
  /** @type {Map<string, Plotted>} */
  const spaces = new Map(
    track.spaces.map((space, index) => [
      space.id,
      {
        ...space,
        shape: shapes[index].map(turn),
        centre: turn(space.centre ?? middle(shapes[index])),
      },
    ]),
  );
  const at = (/** @type {string} */ id) => /** @type {Plotted} */ (spaces.get(id));
  const onward = (/** @type {Plotted} */ space) =>
    at(space.next.find((id) => at(id).lane === space.lane) ?? space.next[0]);
  const all = [...spaces.values()];
  const median = (/** @type {number[]} */ values) =>
    values.sort((a, b) => a - b)[values.length >> 1];
  const step = median(all.map((space) => apart(space.centre, onward(space).centre)));
  const behind = new Map(
    all
      .filter((space) => onward(space).lane === space.lane)
      .map((space) => [onward(space).id, space]),
  );
  return {
    all,
    at,
    onward,
    step,
    lane: median(all.map(({ shape }) => area(shape))) / step || step / 2,
    box: bounds(all.flatMap(({ shape }) => shape)),
    /** The way that a car faces there, in degrees. @param {string} id */
    heading(id) {
      const [from, to] = [(behind.get(id) ?? at(id)).centre, onward(at(id)).centre];
      return (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
    },
  };
}

/** @type {(spaces: Plotted[]) => string} */
export const outline = (spaces) => spaces.map(({ shape }) => `M${shape.join(" ")}z`).join("");

/** The chequered line, across the front of the last spaces of the lap. @param {Layout} layout */
function finishLine({ all, lane, heading, onward }) {
  const last = all.reduce((a, b) => (b.front > a.front ? b : a));
  const angle = heading(last.id);
  const [dx, dy] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const along = (/** @type {Point} */ [x, y]) =>
    (x - last.centre[0]) * dx + (y - last.centre[1]) * dy;
  const across = (/** @type {Point} */ [x, y]) =>
    (y - last.centre[1]) * dx - (x - last.centre[0]) * dy;
  const edges = all
    .filter((space) => onward(space).front < space.front)
    .flatMap(({ shape }) => shape.map(across));
  const [front, square] = [Math.max(...last.shape.map(along)), lane / 4];
  const bar = (/** @type {number} */ x) => `M${x} ${Math.min(...edges)}V${Math.max(...edges)}`;
  return svg(
    "g.finish",
    { transform: `translate(${last.centre}) rotate(${angle})`, "stroke-width": square },
    svg("path", { d: bar(front), "stroke-width": 2 * square }),
    [0, 1].map((row) =>
      svg("path.squares", {
        d: bar(front + (row - 0.5) * square),
        "stroke-dasharray": square,
        "stroke-dashoffset": row * square,
      }),
    ),
  );
}

/**
 * @param {Layout} layout
 * @param {(space: Space) => number | undefined} limit The number printed on a corner's space.
 * @param {Corner[]} [corners]
 */
export function drawRoad(layout, limit, corners = []) {
  const { all, at, lane } = layout;
  const bends = all.filter(limit);
  return svg(
    "g",
    svg("path.verge", { d: outline(all), "stroke-width": lane * 1.5 }),
    svg("path.edge", { d: outline(all), "stroke-width": lane * 0.25 }),
    svg("path.kerb", { d: outline(bends), "stroke-width": lane * 0.3 }),
    svg("path.road", {
      d: outline(all.filter((space) => !limit(space))),
      "stroke-width": lane / 28,
    }),
    svg("path.road.bend", { d: outline(bends), "stroke-width": lane / 28 }),
    finishLine(layout),
    corners.map(({ line = [] }) =>
      svg("polyline.racing-line", {
        points: line.map((id) => at(id).centre).join(" "),
        "stroke-width": lane / 7,
      }),
    ),
    svg(
      "g.limits",
      { "font-size": lane * 0.55, "stroke-width": lane / 7 },
      bends.map((space) => svg("text", { x: space.centre[0], y: space.centre[1] }, limit(space))),
    ),
    svg(
      "g.corner-names",
      corners.map((corner) => cornerName(layout, corner)),
    ),
  );
}

/** A corner's name, on whichever side of it is furthest from the road and still on the board. @type {(layout: Layout, corner: Corner) => Child} */
function cornerName({ all, lane, box }, { id, name }) {
  const spaces = all.filter(({ corner }) => corner === id);
  if (!name || !spaces.length) return null;
  const [x, y] = mean(spaces.map(({ centre }) => centre));
  const reach = lane * (3.4 + name.length / 2.5);
  const spots = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (eighth) =>
      /** @type {Point} */ ([
        x + reach * Math.cos((eighth * Math.PI) / 4),
        y + lane * 4 * Math.sin((eighth * Math.PI) / 4),
      ]),
  );
  const room = (/** @type {Point} */ spot) =>
    (Math.abs(spot[0] - box.x) > box.width / 2 - reach / 2 ? 0 : 1) *
    Math.min(...all.map(({ centre }) => apart(centre, spot)));
  const best = spots.reduce((a, b) => (room(b) > room(a) ? b : a));
  return svg("text", { x: best[0], y: best[1] }, name);
}
