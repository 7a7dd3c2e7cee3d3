// A picture for each game in the lobby, drawn from its own content.

import { contentOf } from "../core/catalogue.js";
import { h, svg } from "../core/dom.js";
import { apart } from "../core/geometry.js";
import { forest } from "../games/elf-forest.js";
import { carShape } from "../games/track-board.js";
import { bounds, drawRoad, layOut } from "../games/track-layout.js";
import { cardFace } from "./card.js";
import { die } from "./dice.js";

/** @param {GameInfo} game */
async function circuit(game) {
  /** @type {Track} */
  const track = await contentOf(game, "track", game.options.properties?.track?.default);
  const layout = layOut(track);
  const { box, lane, step, all } = layout;
  // A full circuit's lanes are too fine for a small picture, so it shows one corner from close by.
  const bends = all.filter(({ speed }) => speed);
  /** @param {Point} point */
  const byDistance = (point) =>
    all.toSorted((a, b) => apart(a.centre, point) - apart(b.centre, point));
  const nearest = byDistance(bends.at(-1)?.centre ?? [box.x, box.y]);
  const { x, y } = bends.length ? bounds(nearest.slice(0, 36).map(({ centre }) => centre)) : box;
  const [width, height] = bends.length
    ? [7 * step, 4.2 * step]
    : [box.width + 4 * lane, box.height + 4 * lane];
  const cars = [1, 9, 16, 26].flatMap((rank, seat) => {
    const space = bends.length ? nearest[rank] : all[rank];
    return space
      ? svg(
          "g",
          {
            transform: `translate(${space.centre}) rotate(${layout.heading(space.id)}) scale(${lane / 15})`,
          },
          carShape(seat),
        )
      : [];
  });
  return svg(
    "svg.scene",
    { viewBox: `${x - width / 2} ${y - height / 2} ${width} ${height}` },
    !bends.length && forest(layout),
    drawRoad(
      layout,
      ({ sharp, speed }) => sharp ?? speed,
      track.corners?.map(({ id, line }) => ({ id, line })),
    ),
    cars,
  );
}

/** @param {GameInfo} game */
async function fan(game) {
  /** @type {CardSet} */
  const { cards } = await contentOf(game, "cards", game.options.properties?.set?.default);
  const picks = [
    ["yellow", "character"],
    ["red", "place"],
    ["green", "character"],
    ["blue", "symbol"],
  ];
  return h(
    "div.fan",
    picks
      .map(([color, category]) =>
        cards.find((card) => card.color === color && card.category === category),
      )
      .map((card) => card && cardFace(card)),
  );
}

/** @param {GameInfo} game */
export async function cover(game) {
  const has = (/** @type {string} */ wanted) => game.content.some(({ kind }) => kind === wanted);
  const picture = has("track")
    ? circuit(game)
    : has("cards")
      ? fan(game)
      : Promise.reject(new Error("No picture."));
  return h(
    `div.cover.${has("cards") ? "wine" : ""}`,
    { "aria-hidden": true },
    await picture.catch(() => h("div.dice", [3, 5].map(die))),
  );
}
