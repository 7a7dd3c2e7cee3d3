// Your name, birth date and password; signing in and out; erasing the account.

import { get, post, send } from "../core/api.js";
import { h } from "../core/dom.js";
import { go, reload } from "../core/navigation.js";
import { me, setSession } from "../core/session.js";
import { button, confirmed, heading, panel, toast } from "../parts/feedback.js";
import { blocksPanel } from "../parts/blocks.js";
import { field, form } from "../parts/forms.js";

/** @param {string} [value] */
const nameField = (value) =>
  field("Name", h("input", { name: "name", value, required: true, autocomplete: "username" }));

/** @type {(label: string, name: string, isNew: boolean, required?: boolean) => HTMLElement} */
const passwordField = (label, name, isNew, required = true) =>
  field(
    label,
    h("input", {
      name,
      type: "password",
      required,
      minlength: isNew && 8,
      autocomplete: isNew ? "new-password" : "current-password",
    }),
    isNew ? "At least 8 characters. Only the operator can reset a lost one." : undefined,
  );

function entrance() {
  /** @type {(path: string) => (values: Record<string, string>) => Promise<void>} */
  const enter =
    (path) =>
    async ({ name, password, code }) => {
      setSession(await post(path, { name: name.trim(), password: password || undefined, code }));
      go("#/");
    };
  return [
    heading("Welcome", "You need no account to play: your first match gives you a guest name."),
    h(
      "div.columns",
      panel(
        "Sign in",
        form(
          "Sign in",
          enter("/v1/sign-ins"),
          nameField(),
          passwordField("Password", "password", false),
        ),
        h(
          "details",
          h("summary", "I have a reset code"),
          form(
            "Set my password",
            enter("/v1/sign-ins"),
            nameField(),
            field(
              "Reset code",
              h("input", { name: "code", required: true, autocomplete: "one-time-code" }),
              "The operator of this server can give you one. It signs your other devices out.",
            ),
            passwordField("New password", "password", true),
          ),
        ),
      ),
      panel(
        "Choose a name",
        form(
          "Create my player",
          enter("/v1/players"),
          nameField(),
          passwordField("Password, if you like", "password", true, false),
        ),
      ),
    ),
  ];
}

/** @param {Session} session */
async function settings(session) {
  const { name, birth_date, has_password, banned } = await get("/v1/me");
  if (name !== session.name) setSession({ ...session, name });
  /** @param {Record<string, string>} values */
  async function save(values) {
    const profile = await send("PATCH", "/v1/me", {
      name: values.name.trim(),
      birth_date: values.birth_date || null,
    });
    setSession({ ...session, name: profile.name });
    toast("Saved.");
  }
  /** @param {Record<string, string>} values */
  async function setPassword(values) {
    await send("PUT", "/v1/me/password", values);
    toast("Your password is set.");
    reload();
  }
  /** Ends this browser's session by deleting `path`. @param {string} path */
  async function leave(path) {
    await send("DELETE", path);
    setSession(null);
    go("#/");
  }
  async function signOut() {
    if (
      has_password ||
      (await confirmed(
        "Sign out for good?",
        "This player has no password, so you could never sign in again.",
        "Sign out",
      ))
    )
      await leave("/v1/me/tokens/current");
  }
  async function erase() {
    if (
      await confirmed(
        "Erase your account?",
        "Your name and details go for good. Your matches stay on the record, without a name.",
        "Erase",
      )
    )
      await leave("/v1/me");
  }
  return [
    heading(
      "Your account",
      has_password
        ? null
        : "You are a guest, known only to this browser. Set a password to keep your podiums.",
    ),
    banned &&
      panel(
        "This account is banned",
        h("p", "You can still watch and read, and erase your account."),
      ),
    h(
      "div.columns",
      panel(
        "Profile",
        form(
          "Save",
          save,
          nameField(name),
          field(
            "Birth date",
            h("input", { name: "birth_date", type: "date", value: birth_date }),
            "Optional. In Formula Elf the youngest starts first, so rivals can work out the year. The day and month stay private.",
          ),
        ),
      ),
      panel(
        "Password",
        form(
          has_password ? "Change password" : "Set password",
          setPassword,
          has_password && passwordField("Current password", "old_password", false),
          passwordField("New password", "password", true),
        ),
      ),
      await blocksPanel(),
      panel(
        "Leaving",
        h(
          "p.hint",
          "Erasing removes your name and details. Results stay, so that others' matches can still be checked.",
        ),
        h("div.row", button("", "Sign out", signOut), button("danger", "Erase my account", erase)),
      ),
    ),
  ];
}

/** @type {View} */
export async function accountPage() {
  const session = me();
  return { title: "Account", body: session ? await settings(session) : entrance() };
}
