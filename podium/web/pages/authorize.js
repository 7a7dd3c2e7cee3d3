// The consent page: an app asks to act for you.

import { entrance } from "../account/entrance.js";
import { SCOPES } from "../account/scopes.js";
import { get, post, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { reload } from "../core/navigation.js";
import { me } from "../core/session.js";
import { button, heading } from "../parts/feedback.js";

/** OAuth says to ignore any others. */
const PARAMETERS = [
  "response_type",
  "client_id",
  "redirect_uri",
  "scope",
  "state",
  "code_challenge",
  "code_challenge_method",
];
const SETTLE_MS = 800;

/** The name is the app's own choice, but it cannot choose who receives the answer. @param {string} uri */
function recipient(uri) {
  const { protocol, host } = new URL(uri);
  if (protocol === "https:") return ["at ", h("strong", host)];
  const program = protocol === "http:" ? host : protocol.slice(0, -1);
  return ["a program on this device, at ", h("strong", program)];
}

/**
 * Another window could vanish between the halves of a double click, and leave this button under
 * the pointer. So it rests for a moment whenever this window comes to the front.
 * @type {(signal: AbortSignal, allow: () => Promise<void>) => HTMLElement}
 */
function allowButton(signal, allow) {
  const element = button("primary", "Allow", allow);
  let timer = 0;
  function settle() {
    clearTimeout(timer);
    element.toggleAttribute("disabled", true);
    if (!document.hidden)
      timer = window.setTimeout(() => element.removeAttribute("disabled"), SETTLE_MS);
  }
  for (const moment of ["focus", "visibilitychange"]) addEventListener(moment, settle, { signal });
  settle();
  return element;
}

/** @param {Problem} problem */
const faulty = (problem) => ({
  title: "A faulty request",
  body: h(
    "div.notice",
    h("h1", "This app's link does not work"),
    h("p.lead", "Nothing has been shared. Whoever made the app will want to know this:"),
    h("p.problem", problem.message),
  ),
});

/** @type {View} */
export async function authorizePage({ query, signal }) {
  const asked = Object.fromEntries(PARAMETERS.map((name) => [name, query.get(name) ?? ""]));
  const question = await get("/v1/consent", asked).catch((error) => {
    if (error instanceof Problem && error.status === 400) return error;
    throw error;
  });
  if (question instanceof Problem) return faulty(question);
  const session = me();
  const allow = async () => location.replace((await post("/v1/consent", asked)).redirect_to);
  const deny = button("", "Deny", () => location.replace(question.if_denied));
  const body = h(
    "div.narrow.consent",
    heading("Let this app act for you?"),
    h(
      "section.panel",
      h("h2", "“", h("bdi", question.name), "”"),
      h("p.address", recipient(question.redirect_uri)),
      h(
        "p.hint",
        "The player ",
        h("a", { href: `#/player/${question.owner}` }, h("bdi", question.owner_name)),
        " registered it and chose its name. Nobody here has checked it, so go by the address.",
      ),
      h("p", "It learns who you are, and may:"),
      h(
        "ul.allowances",
        question.scopes.map((/** @type {string} */ scope) => h("li", SCOPES[scope])),
      ),
      h("p.hint", "This lasts a year, or until you sign the app out on your account page."),
      session
        ? h("p", "You are signed in as ", h("strong", h("bdi", session.name)), ".")
        : h("p", h("strong", "To allow it, first sign in or choose a name below.")),
      h("div.row", deny, session && allowButton(signal, allow)),
    ),
    !session && entrance(reload),
  );
  return { title: "Allow an app", body };
}
