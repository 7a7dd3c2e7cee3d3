// A race's board: the road, the cars on it, the routes on offer, and a camera that follows.

import { fill, h, pause, svg } from "../core/dom.js";
import { seatClass } from "../parts/seats.js";
import { ignoreStrayTaps } from "../parts/taps.js";
import { bounds, outline } from "./track-layout.js";

/** A lane narrower than this is too small to read, so the camera follows the action instead. */
const READABLE_LANE_PX = 19;
const CLOSEST_LANE_PX = 30;
/** Cars are drawn larger than life where a lane is narrower than this. */
const NARROWEST_CAR_PX = 13;
/** So many routes fit on a phone beside the board. The rest are a page on. */
const ROUTES_ON_A_PAGE = 6;

/** A car that points right, in a lane 20 wide. @param {number} seat */
export const carShape = (seat) =>
  svg(
    `g.body.${seatClass(seat)}`,
    svg("path.tyres", { d: "M-14-9h8v18h-8zM6-8.5h7v17H6z" }),
    svg("path.paint", { d: "M-18-7h3v4l7-3.5H2L15-2v-5h3V7h-3V2L2 6.5H-8L-15 3v4h-3z" }),
  );

/** @param {HTMLElement[]} buttons */
function paged(buttons) {
  const element = h("div.choices.routes");
  const size = buttons.length > ROUTES_ON_A_PAGE ? ROUTES_ON_A_PAGE - 1 : ROUTES_ON_A_PAGE;
  /** @param {number} start */
  function turnTo(start) {
    const left = buttons.length - start - size;
    const onclick = () => {
      turnTo(left > 0 ? start + size : 0);
      ignoreStrayTaps(element);
    };
    fill(
      element,
      buttons.slice(start, start + size),
      buttons.length > size &&
        h(
          "button.more",
          { type: "button", "data-key": "more", onclick },
          left > 0 ? `${left} more` : "Back to the first",
        ),
    );
  }
  turnTo(0);
  return element;
}

/**
 * @param {import("./track-layout.js").Layout} layout
 * @param {SVGElement} road
 * @param {string} label
 */
export function trackBoard(layout, road, label) {
  const { at, lane, step, box } = layout;
  const [marks, preview, traffic, letters] = [
    svg("g"),
    svg("polyline.preview", { "stroke-width": lane / 6 }),
    svg("g"),
    svg("g.letters"),
  ];
  const world = svg("g.world", road, marks, preview, traffic, letters);
  const scene = svg("svg.scene", { role: "img", "aria-label": label }, world);
  const dots = svg("g");
  const margin = Math.max(box.width, box.height) / 20;
  const overview = svg(
    "svg.overview",
    {
      viewBox: `${box.left - margin} ${box.top - margin} ${box.width + 2 * margin} ${box.height + 2 * margin}`,
      "aria-hidden": true,
    },
    svg("path", { d: outline(layout.all) }),
    dots,
  );
  const [status, tray] = [h("p.board-status"), h("div.tray")];
  const zoom = h("button.zoom", { type: "button", onclick: () => ((whole = !showsAll()), aim()) });
  const element = h("div.track", scene, overview, status, tray, zoom);

  /** @type {Map<number, {car: SVGElement, body: SVGElement, dot: SVGElement, angle: number}>} */
  const cars = new Map();
  /** @type {string[]} */
  let watched = [];
  /** Whether the visitor chose to see the whole track, or null until they choose. @type {boolean | null} */
  let whole = null;

  /** @param {ReturnType<typeof bounds>} area */
  const fit = ({ width, height }) =>
    Math.min(
      (element.clientWidth - 16) / (width + 4 * lane),
      (element.clientHeight - 64) / (height + 3 * lane),
    );
  const showsAll = () => whole ?? (fit(box) * lane >= READABLE_LANE_PX || !watched.length);

  function aim() {
    if (!element.clientWidth) return;
    const all = showsAll() || !watched.length;
    const area = all ? box : bounds(watched.flatMap((id) => at(id).shape));
    const scale = all
      ? fit(box)
      : Math.min(fit(area), Math.max(CLOSEST_LANE_PX / lane, fit(box) * 1.5));
    world.style.transform = `translate(${element.clientWidth / 2}px, ${element.clientHeight / 2}px) scale(${scale}) translate(${-area.x}px, ${-area.y}px)`;
    world.style.setProperty("--scale", `${scale}`);
    world.style.setProperty("--enlarge", `${Math.max(1, NARROWEST_CAR_PX / (lane * scale))}`);
    element.classList.toggle("close", !all);
    fill(zoom, all ? "+" : "−");
    zoom.title = zoom.ariaLabel = all ? "Follow the action" : "Show the whole track";
    zoom.hidden = !watched.length;
    // From now on the camera glides: its first position is not a move.
    requestAnimationFrame(() => world.classList.add("steady"));
  }
  new ResizeObserver(aim).observe(element);

  /** @param {number} seat */
  function carOf(seat) {
    const known = cars.get(seat);
    if (known) return known;
    const body = carShape(seat);
    const car = svg(
      `g.car.${seatClass(seat)}`,
      svg(
        "g.enlarged",
        svg("circle.halo", { r: 21 }),
        body,
        svg("circle.badge", { r: 6 }),
        svg("text", seat + 1),
      ),
    );
    const made = {
      car,
      body,
      dot: svg(`circle.${seatClass(seat)}`, { r: margin * 0.55 }),
      angle: 0,
    };
    cars.set(seat, made);
    traffic.append(car);
    dots.append(made.dot);
    return made;
  }

  /** @type {(seat: number, id: string | null, milliseconds?: number, spun?: boolean) => void} */
  function place(seat, id, milliseconds = 0, spun = false) {
    const piece = carOf(seat);
    for (const part of [piece.car, piece.dot]) part.classList.toggle("gone", !id);
    if (!id) return;
    const [x, y] = at(id).centre;
    const turn = layout.heading(id) + (spun ? 140 : 0) - piece.angle;
    piece.angle += turn - 360 * Math.round(turn / 360);
    piece.car.style.setProperty("--step", `${milliseconds}ms`);
    piece.car.style.transform = `translate(${x}px, ${y}px) scale(${Math.min(lane / 19, step / 40)})`;
    piece.body.style.transform = `rotate(${piece.angle}deg)`;
    piece.dot.setAttribute("transform", `translate(${x} ${y})`);
  }

  /** @param {string[]} spaces */
  function watch(spaces) {
    if (spaces.length) watched = spaces;
    aim();
  }

  function withdraw() {
    fill(marks);
    fill(letters);
    preview.removeAttribute("points");
  }

  return {
    element,
    status,
    tray,
    place,
    watch,
    withdraw,

    /** @param {number[]} seats */
    highlight: (seats) =>
      cars.forEach(({ car }, seat) => car.classList.toggle("acting", seats.includes(seat))),

    /** After the race, the cars stand on the grid in the order that they finished. @type {(seats: number[], grid: string[]) => void} */
    park(seats, grid) {
      seats.forEach((seat, index) => place(seat, grid[index]));
      watch(grid.slice(0, seats.length));
    },

    /** A space and those straight on from it. @type {(id: string, steps: number) => string[]} */
    ahead(id, steps) {
      const spaces = [id];
      while (spaces.length <= steps) spaces.push(layout.onward(at(spaces[spaces.length - 1])).id);
      return spaces;
    },

    /** @type {(seat: number, path: string[], beat: number, spun?: boolean) => Promise<void>} */
    async drive(seat, path, beat, spun) {
      const each = Math.min(beat / 3, beat / path.length);
      watch(path);
      for (const id of path) {
        place(seat, id, each);
        await pause(each);
      }
      if (spun && path.length) {
        place(seat, path[path.length - 1], beat, true);
        await pause(beat);
      }
    },

    /**
     * Marks where each route ends, and gives a button for each. On the board, a first tap shows
     * the route and a second takes it.
     * @type {(from: string, routes: Route[], act: Act) => HTMLElement}
     */
    offer(from, routes, act) {
      withdraw();
      let shown = -1;
      /** @param {number} index */
      function show(index) {
        shown = index;
        preview.setAttribute(
          "points",
          [from, ...routes[index].path].map((id) => at(id).centre).join(" "),
        );
        buttons.forEach((button, other) => button.classList.toggle("shown", other === index));
      }
      const letter = (/** @type {number} */ index) =>
        String.fromCharCode(65 + (index % 26)) + "′".repeat(Math.floor(index / 26));
      const buttons = routes.map(({ action, title, note, risk }, index) =>
        h(
          `button.choice.route.${risk}`,
          {
            type: "button",
            onclick: () => act(action),
            onfocus: () => show(index),
            onpointerenter: () => show(index),
          },
          h("span.letter", letter(index)),
          h("strong", title),
          h("small", note),
        ),
      );
      const ends = routes.map(({ path }) => path.at(-1) ?? from);
      ends.forEach((id, index) => {
        if (ends.indexOf(id) < index) return;
        const {
          shape,
          centre: [x, y],
        } = at(id);
        marks.append(
          svg(`polygon.target.${routes[index].risk}`, {
            points: shape.join(" "),
            "stroke-width": lane / 14,
            onpointerenter: (/** @type {PointerEvent} */ { pointerType }) =>
              pointerType === "mouse" && show(index),
            onclick: () => (shown === index ? act(routes[index].action) : show(index)),
          }),
        );
        letters.append(svg("text", { x, y, "font-size": lane * 0.66 }, letter(index)));
      });
      watch([from, ...routes.flatMap(({ path }) => path)]);
      return paged(buttons);
    },
  };
}
