// Line charts: each seat over a match's entries, and a player's rating.

import { h, svg } from "../core/dom.js";
import { seatClass, token } from "./seats.js";

const [WIDTH, HEIGHT] = [1000, 160];
const RATING_STEP = 50;

/**
 * Draws a line for each column of `samples`, on a scale from `low` to `high`.
 * @type {(title: string, samples: (number[] | null)[], low: number, high: number) => {element: HTMLElement, chart: SVGElement}}
 */
function lineChart(title, samples, low, high) {
  const x = (/** @type {number} */ index) => (index / Math.max(1, samples.length - 1)) * WIDTH;
  const y = (/** @type {number} */ value) => HEIGHT * (1 - (value - low) / (high - low));
  const lines = (samples.find(Boolean) ?? []).map((_, seat) => {
    const points = samples.flatMap((sample, index) => (sample ? [x(index), y(sample[seat])] : []));
    return svg(`polyline.${seatClass(seat)}`, { points: points.join(" ") });
  });
  const chart = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": title,
    },
    [0, 0.5, 1].map((part) =>
      svg("line.rule", { x2: WIDTH, y1: HEIGHT * part, y2: HEIGHT * part }),
    ),
    lines,
  );
  const scale = [high, (high + low) / 2, low].map((value) => h("span", Number(value.toFixed(1))));
  return { chart, element: h("figure.plot", h("figcaption", title), h("div.scale", scale), chart) };
}

/** @type {(title: string, ratings: number[]) => HTMLElement} */
export function ratingPlot(title, ratings) {
  const low = Math.floor(Math.min(...ratings) / RATING_STEP) * RATING_STEP;
  const high = Math.max(
    low + RATING_STEP,
    Math.ceil(Math.max(...ratings) / RATING_STEP) * RATING_STEP,
  );
  const { element, chart } = lineChart(
    title,
    ratings.map((rating) => [rating]),
    low,
    high,
  );
  chart.ariaLabel = `From ${ratings[0]} to ${ratings.at(-1)}`;
  element.classList.add("rating");
  return element;
}

/**
 * @param {string} title
 * @param {(number[] | null)[]} samples Each entry's value by seat; null where the lines skip one.
 * @param {string[]} names
 * @param {(index: number) => void} seek
 */
export function plot(title, samples, names, seek) {
  const values = samples.flatMap((sample) => sample ?? []);
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), low + 1);
  const last = Math.max(1, samples.length - 1);
  const { element, chart } = lineChart(title, samples, low, high);
  const cursor = chart.appendChild(svg("line.cursor", { y1: 0, y2: HEIGHT }));
  chart.addEventListener("click", ({ clientX }) => {
    const box = chart.getBoundingClientRect();
    seek(Math.round(((clientX - box.left) / box.width) * last));
  });
  const legend = names.map((name, seat) => h("span", token(seat), h("bdi", name)));
  element.append(h("div.legend", legend));
  return {
    element,
    /** @param {number} index */
    mark: (index) => cursor.setAttribute("transform", `translate(${(index / last) * WIDTH})`),
  };
}
