// One line for each seat over a match's entries, with a cursor.

import { h, svg } from "../core/dom.js";
import { seatClass, token } from "./seats.js";

const [WIDTH, HEIGHT] = [1000, 160];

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
  const x = (/** @type {number} */ index) => (index / last) * WIDTH;
  const y = (/** @type {number} */ value) => HEIGHT * (1 - (value - low) / (high - low));
  const lines = names.map((_, seat) => {
    const points = samples.flatMap((sample, index) => (sample ? [x(index), y(sample[seat])] : []));
    return svg(`polyline.${seatClass(seat)}`, { points: points.join(" ") });
  });
  const cursor = svg("line.cursor", { y1: 0, y2: HEIGHT });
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
    cursor,
  );
  chart.addEventListener("click", ({ clientX }) => {
    const box = chart.getBoundingClientRect();
    seek(Math.round(((clientX - box.left) / box.width) * last));
  });
  const scale = [high, (high + low) / 2, low].map((value) => h("span", Number(value.toFixed(1))));
  return {
    element: h(
      "figure.plot",
      h("figcaption", title),
      h("div.scale", scale),
      chart,
      h(
        "div.legend",
        names.map((name, seat) => h("span", token(seat), h("bdi", name))),
      ),
    ),
    /** @param {number} index */
    mark: (index) => cursor.setAttribute("transform", `translate(${x(index)})`),
  };
}
