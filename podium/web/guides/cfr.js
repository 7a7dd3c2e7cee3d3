// How to play Championship Formula Racing, with the figures of the match's ruleset.

import { h } from "../core/dom.js";
import { die } from "../parts/dice.js";
import { captioned, lane } from "./pictures.js";

/** @param {CfrPrice} price */
const priced = ({ costs }) =>
  costs
    .map(({ wear, roll }) =>
      [wear && `${wear} wear`, roll && "a roll"].filter(Boolean).join(" and "),
    )
    .join(", or ");

/** @type {(rules: CfrRules) => Lesson[]} */
export const cfrLessons = ({ build, skill, rolls, cornering, line_bonus, slip }) => [
  {
    title: "Plot a speed, then drive it",
    rules: ["C1", "C4", "C11"],
    picture: captioned(lane("car", "", "", "", "end", ""), "80 mph is four spaces"),
    text: [
      "Each turn everyone picks a speed in secret. Then the cars move, leader first, a space for every 20 mph. The first over the line on the last lap wins.",
      "Your car can gain or lose only so much speed in a turn, so slow down early. Each speed tells you what it will cost by the next corners.",
    ],
  },
  {
    title: "Corners cost wear",
    rules: ["C7", "C8"],
    picture: captioned(lane("car", "", "", 60, 60, ""), "A corner that is free at 60 mph"),
    text: [
      "A number on the road is a speed limit. You can go faster by paying wear, which is the life left in your tyres. It never comes back, so spread it over the race.",
      `${cornering.map((price) => `${price.by} mph over costs ${priced(price)}.`).join(" ")} Any more is a crash, and your race is over.`,
      `Follow a green racing line from its start, and the corner allows ${line_bonus} mph more.`,
    ],
  },
  {
    title: "Braking",
    rules: ["C6"],
    text: [
      "Slowing by more than your brakes allow also costs wear or a roll. If you plotted too fast, you can still brake late when it is your turn to move. That often saves a crash.",
    ],
  },
  {
    title: "Rolls and chips",
    rules: ["C5"],
    picture: [
      captioned([[2, 3].map(die)], "Low is good"),
      captioned(
        [
          h("span.chip.green", `−${skill.green_takes_off}`),
          h("span.chip.red", `−${skill.red_takes_off}`),
        ],
        "Chips lower a roll",
      ),
    ],
    text: [
      `A roll is two dice. In a corner, up to ${rolls.chance} is safe, ${rolls.crash_from} or more is a crash, and the rest is a spin, which stops you dead.`,
      "You also roll to push the engine or the brakes past their limits. That is a test, and failing it damages the car. Chips are your skill: spend them before a roll to improve its odds.",
    ],
  },
  {
    title: "Traffic",
    rules: ["C9", "C10"],
    picture: captioned(lane("car", "rival", "", "", ""), "Right behind a fast car: a slip"),
    text: [
      `Start a turn right behind a car, at ${slip.speed} mph or more, and its slipstream can give you a free extra space, called a slip, if it goes at least as fast.`,
      "If the road is blocked, brake or roll to force a pass. A driver who chose to block makes that roll harder.",
    ],
  },
  {
    title: "Before the start",
    rules: ["C2", "C3"],
    text: [
      `Take a ready-made car, or share ${build.points} points among its parts. A weak part gives a point back.`,
      "Then bid wear and chips for a place on the grid. Everyone pays their bid, and nothing is a fine bid.",
    ],
  },
];
