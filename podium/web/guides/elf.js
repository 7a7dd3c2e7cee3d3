// How to play Formula Elf, at the match's level.

import { die, meter } from "../parts/dice.js";
import { captioned, lane } from "./pictures.js";

/** @type {(state: ElfView) => Lesson[]} */
export function elfLessons({ level, vroom }) {
  /** @type {Lesson[]} */
  const basics = [
    {
      title: "Roll, and be first to the flag",
      rules: ["E5", "E6", "E7", "E11"],
      picture: [
        captioned(
          [[2, 4, 6].map(die), lane("car", "", "", "end")],
          "No pair: a space for each die",
        ),
        captioned([[2, 5, 5].map(die), lane("car", "end", "", "")], "A pair: only one space"),
      ],
      text: [
        "Choose how many dice to roll. Each die is one space, whatever it shows. But if any two make a pair, your wheels spin and you move just one.",
        "You may roll any of them again, twice. Once a kart finishes, the round is played out, and whoever is furthest past the flag wins.",
      ],
    },
    {
      title: "Drive",
      rules: ["E8", "E9"],
      picture: captioned(lane("car", "", "rival", ""), "Steer round other karts"),
      text: [
        "Pick one of the lettered spaces. You must drive the whole move, and the inside of a bend is the shortest way. Only when every way is blocked do you bump a kart ahead.",
      ],
    },
    {
      title: "Boost",
      rules: ["E10"],
      picture: captioned([die(1), meter("Boost", 1, vroom)], "A 1 becomes Boost"),
      text: [
        `After each throw, one die that shows 1 is set aside. It moves you no space, but adds a Boost. With ${vroom} Boost you can spend them all on a whole extra turn.`,
      ],
    },
  ];
  const corners = {
    title: "Corner numbers",
    rules: ["E13", "E14"],
    picture: [
      captioned([[2, 4, 6].map(die), lane("car", "", 3, 3)], "Three dice into a 3: safe"),
      captioned([[2, 3, 5, 6].map(die), lane("car", "", 3, 3)], "Four dice into a 3: a spin"),
    ],
    text: [
      "A number on the road is the most spaces that your dice may give as you enter it. Go faster and you spin out: you stop there, and lose all your Boost.",
      "Dice in an unbroken run, such as 2 3 4, give perfect control: one more space, which is always safe.",
    ],
  };
  const gears = {
    title: "Gears",
    rules: ["E15", "E16", "E17"],
    text: [
      "Each round starts with a secret choice of gear, and you roll that many dice. A used gear is gone until you have used four. After your free re-rolls, each extra one costs a Boost.",
    ],
  };
  if (level === "introductory") return basics;
  return level === "advanced" ? [...basics, corners, gears] : [...basics, corners];
}
