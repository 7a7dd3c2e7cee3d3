// Signing in, and choosing a name.

import { post } from "../core/api.js";
import { deviceLabel } from "../core/device.js";
import { h } from "../core/dom.js";
import { setSession } from "../core/session.js";
import { panel } from "../parts/feedback.js";
import { field, form } from "../parts/forms.js";

/** @param {string} [value] */
export const nameField = (value) =>
  field("Name", h("input", { name: "name", value, required: true, autocomplete: "username" }));

/** @type {(label: string, name: string, isNew: boolean, required?: boolean) => HTMLElement} */
export const passwordField = (label, name, isNew, required = true) =>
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

/** @param {() => void} entered */
export function entrance(entered) {
  /** @type {(path: string) => (values: Record<string, string>) => Promise<void>} */
  const enter =
    (path) =>
    async ({ name, password, code }) => {
      const body = { name: name.trim(), password: password || undefined, code };
      setSession(await post(path, { ...body, label: deviceLabel() }));
      entered();
    };
  return h(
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
  );
}
