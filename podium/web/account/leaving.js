// Signing out, and erasing the account.

import { send } from "../core/api.js";
import { signOut } from "../core/device.js";
import { h } from "../core/dom.js";
import { go, reload } from "../core/navigation.js";
import { me, setSession } from "../core/session.js";
import { button, confirmed, panel, toast } from "../parts/feedback.js";

const ERASURE =
  "You resign your running matches. Your name, birth date and password go for good, " +
  "every device and app is signed out, and apps that you registered stop working. " +
  "Your matches stay on the record, without a name. This cannot be undone.";

/** The marks keep a name that reads right to left from turning the sentence round. */
const myName = () => `\u2068${me()?.name}\u2069`;

/** @param {Profile | null} profile */
async function leave(profile) {
  const risk = profile
    ? `${myName()} has no password, so you could never sign in again.`
    : `If ${myName()} has no password, you can never sign in again.`;
  const question = profile ? "Sign out for good?" : "Sign out?";
  if (!profile?.has_password && !(await confirmed(question, risk, "Sign out"))) return;
  signOut();
  toast("You are signed out.");
  if (profile && navigator.onLine) go("#/");
  else reload();
}

async function erase() {
  if (!(await confirmed(`Erase the account ${myName()}?`, ERASURE, "Erase"))) return;
  await send("DELETE", "/v1/me");
  setSession(null);
  go("#/");
}

/** There is no profile while the server cannot be reached. @param {Profile | null} profile */
export const leavingPanel = (profile) =>
  panel(
    "Leaving",
    h(
      "p.hint",
      "Erasing removes your name and details. Results stay, so that others' matches can still be checked.",
    ),
    h(
      "div.row",
      button("", "Sign out", () => leave(profile)),
      profile && button("danger", "Erase my account", erase),
    ),
  );
