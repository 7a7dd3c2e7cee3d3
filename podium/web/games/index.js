// Which board draws which game.

import { cfrTable } from "./cfr.js";
import { elfTable } from "./elf.js";
import { florenceTable } from "./florence.js";
import { plainTable } from "./plain.js";

const TABLES = new Map(
  /** @type {[string, (match: Match) => Promise<Table>][]} */ ([
    ["formula-elf", elfTable],
    ["cfr", cfrTable],
    ["florence", florenceTable],
  ]),
);

/** @param {Match} match */
export const tableFor = (match) => (TABLES.get(match.game) ?? plainTable)(match);
