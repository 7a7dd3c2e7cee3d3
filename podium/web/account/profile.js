// Your name, birth date and password.

import { send } from "../core/api.js";
import { h } from "../core/dom.js";
import { reload } from "../core/navigation.js";
import { me, setSession } from "../core/session.js";
import { panel, toast } from "../parts/feedback.js";
import { checkbox, field, form } from "../parts/forms.js";
import { nameField, passwordField } from "./entrance.js";

/** @param {Record<string, string>} values */
async function save(values) {
  const { name } = await send("PATCH", "/v1/me", {
    name: values.name.trim(),
    birth_date: values.birth_date || null,
  });
  const session = me();
  if (session) setSession({ ...session, name });
  toast("Saved.");
}

/** @param {Record<string, string>} values */
async function setPassword({ others, ...passwords }) {
  await send("PUT", "/v1/me/password", { ...passwords, sign_out_others: Boolean(others) });
  toast(`Your password is set.${others ? " Everything else is signed out." : ""}`);
  reload();
}

/** @param {Profile} profile */
export const profilePanel = ({ name, birth_date }) =>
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
  );

/** @param {Profile} profile */
export const passwordPanel = ({ has_password }) =>
  panel(
    "Password",
    form(
      has_password ? "Change password" : "Set password",
      setPassword,
      has_password && passwordField("Current password", "old_password", false),
      passwordField("New password", "password", true),
      has_password &&
        checkbox("Also sign out my other devices, apps and scripts", { name: "others" }),
    ),
  );
