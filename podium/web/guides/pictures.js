// Small drawings for the lessons.

import { h, svg } from "../core/dom.js";
import { carShape } from "../games/track-board.js";

/** @type {(drawing: Child, caption: string) => HTMLElement} */
export const captioned = (drawing, caption) => h("figure", h("div", drawing), h("small", caption));

/**
 * One lane of road. A space is "car", "rival", "end", a corner's number, or "" for plain road.
 * @param {(string | number)[]} spaces
 */
export const lane = (...spaces) =>
  svg(
    "svg.lane",
    { viewBox: `0 0 ${spaces.length * 40} 26`, width: spaces.length * 40 },
    spaces.map((space, index) =>
      svg(
        "g",
        { transform: `translate(${index * 40 + 20} 13)` },
        svg(
          `rect.${typeof space === "number" ? "road.bend" : space === "end" ? "target" : "road"}`,
          {
            x: -20,
            y: -13,
            width: 40,
            height: 26,
          },
        ),
        typeof space === "number" && svg("text.limits", space),
        space === "car" && carShape(0),
        space === "rival" && carShape(1),
      ),
    ),
  );
