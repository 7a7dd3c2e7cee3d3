// The account page. Its sections are the modules of `account/`.

import { registeredAppsPanel } from "../account/apps.js";
import { entrance } from "../account/entrance.js";
import { keysPanel } from "../account/keys.js";
import { leavingPanel } from "../account/leaving.js";
import { passwordPanel, profilePanel } from "../account/profile.js";
import { tokenPanels } from "../account/tokens.js";
import { webhooksPanel } from "../account/webhooks.js";
import { get, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { leaveSignIn, reload } from "../core/navigation.js";
import { me, setSession } from "../core/session.js";
import { blocksPanel } from "../parts/blocks.js";
import { button, explain, heading, panel } from "../parts/feedback.js";

/** A slow connection must not keep anyone from signing out. */
const PATIENCE_MS = 8000;

const welcome = () => [
  heading("Welcome", "You need no account to play: your first match gives you a guest name."),
  entrance(leaveSignIn),
];

/** @param {Session} session */
async function settings(session) {
  /** @type {Profile} */
  const profile = await get("/v1/me");
  if (profile.name !== session.name) setSession({ ...session, name: profile.name });
  const [tokens, keys, blocks, registeredApps, webhooks] = await Promise.all([
    tokenPanels(),
    keysPanel(session.id),
    blocksPanel(),
    registeredAppsPanel(),
    webhooksPanel(),
  ]);
  return [
    heading(
      "Your account",
      !profile.has_password &&
        "You are a guest, known only to this browser. Set a password to keep your podiums.",
    ),
    profile.banned &&
      panel(
        "This account is banned",
        h("p", "You can still watch and read, and erase your account."),
      ),
    h("div.columns", profilePanel(profile), passwordPanel(profile), leavingPanel(profile)),
    h("div.columns", tokens.devices, keys, tokens.apps, blocks),
    h("h2", "For programmers"),
    h("div.columns", tokens.scripts, registeredApps, webhooks),
  ];
}

/** @param {unknown} error */
const unreachable = (error) => [
  heading("Your account", explain(error), button("", "Try again", reload)),
  h("div.columns", leavingPanel(null)),
];

/** @type {() => Promise<never>} */
const tooSlow = () =>
  new Promise((_, reject) => {
    setTimeout(reject, PATIENCE_MS, new Problem(0, { detail: "The server is slow to answer." }));
  });

/** @type {View} */
export async function accountPage() {
  const session = me();
  const body = session
    ? await Promise.race([settings(session), tooSlow()]).catch(unreachable)
    : welcome();
  return { title: "Account", body };
}
