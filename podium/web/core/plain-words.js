// The API words a refusal for programmers. This rewords it for a player.

import { spaced } from "./words.js";

/** A clause or sentence that sends the reader to a route, or to a field that no form has. */
const FOR_PROGRAMMERS =
  /(?:: |, or |\. )[^.:,]*`(?:[A-Z]+ \/[^`]*|to_act|legal_actions|decision|code)`[^.]*/g;
const WRONG_SHAPE =
  /^The (?:body|query) is not as expected: (.*?)(?: - at `\$([^`]*)`)?\.(?: (.*))?$/s;

/** @type {(whole: string, fault: string, path?: string, advice?: string) => string} */
function wrongShape(_, fault, path = "", advice = "") {
  const field = path.match(/[a-z_]+/g)?.at(-1);
  const technical = /^(Expected|Invalid|Object|Number|Integer) /.test(fault);
  return `${technical ? `Check ${field ? `the ${spaced(field)}` : "what you entered"}` : fault}. ${advice}`;
}

/** @param {string} detail */
export const plainly = (detail) =>
  detail
    .replace(/ \(rule \w+\)$/, "")
    .replace(WRONG_SHAPE, wrongShape)
    .replace(FOR_PROGRAMMERS, "")
    .replace(/: fetch [^.]*/, "")
    .replace(/^`(\w+)`/, "The `$1`")
    .replace(/`([^`]*)`/g, (_, name) => name.replaceAll("_", " "))
    .trim();
