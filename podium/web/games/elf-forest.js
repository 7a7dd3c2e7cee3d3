// The snowy firs round a Formula Elf track.

import { range, svg } from "../core/dom.js";
import { apart } from "../core/geometry.js";

const CANDIDATES = 130;
/** These steps scatter points evenly, without a pattern that the eye can see. */
const [ACROSS, DOWN] = [0.7548776662, 0.569840291];

/** @param {import("./track-layout.js").Layout} layout */
export function forest({ all, box, lane }) {
  const spots = range(1, CANDIDATES)
    .map((n) => [
      box.x + box.width * 1.5 * (((n * ACROSS) % 1) - 0.5),
      box.y + box.height * 1.5 * (((n * DOWN) % 1) - 0.5),
      0.8 + (n % 4) / 7,
    ])
    .filter(([x, y]) => all.every(({ centre }) => apart(centre, [x, y]) > lane * 2.3));
  return svg(
    "g",
    spots.map(([x, y, size]) =>
      svg(
        "g",
        { transform: `translate(${x} ${y}) scale(${(size * lane) / 30})` },
        svg("path.fir", { d: "M0-16L7-5H4L10 4H6L13 13H2v4h-4v-4h-11L-6 4h-4L-4-5h-3z" }),
        svg("path.snow", { d: "M0-16L5-8L2-9L0-7L-2-9L-5-8z" }),
      ),
    ),
  );
}
