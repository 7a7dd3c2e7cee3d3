// What the creator of a championship can do to it. It outlives each redraw, and so does what is typed.

import { post, send } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, seatNames } from "../core/words.js";
import { button, confirmed, toast } from "./feedback.js";
import { field, form, select } from "./forms.js";

/** @type {(first: Championship, show: (now: Championship) => void) => {element: HTMLElement, update: (now: Championship) => void}} */
export function organiserPanel(first, show) {
  const path = `/v1/championships/${first.id}`;
  let now = first;
  /** @type {(verb: string, question: string, consequence: string, label: string, body?: object) => Promise<void>} */
  async function order(verb, question, consequence, label, body) {
    if (await confirmed(question, consequence, label)) show(await post(`${path}/${verb}`, body));
  }
  const start = button("primary", "Start now", () => {
    const entered = count(now.standings.length, "entrant");
    return order("start", "Start now?", `It has ${entered}. Nobody can enter later.`, "Start");
  });
  const callOff = button("quiet", "Call it off", () =>
    order("abort", "Call it off?", "It ends for everyone, with no winner.", "Call it off"),
  );
  const whom = select("whom", []);
  const remove = button("", "Remove", async () => {
    if (!whom.value) return toast("Choose whom to remove.");
    const question = `Remove ${whom.selectedOptions[0].text}?`;
    const consequence = "They cannot come back, and everyone sees that you removed them.";
    await order("remove", question, consequence, "Remove", JSON.parse(whom.value));
  });
  const removal = h("div.row.to-foot", field("Remove an entrant", whom), remove);
  const naming = form(
    "Save the name",
    async ({ name }) => show(await send("PATCH", path, { name: name.trim() || null })),
    field("Name", h("input", { name: "name", value: first.name, maxlength: 40 })),
  );

  /** @param {Championship} next */
  function update(next) {
    now = next;
    const { status, reason, seeding, entrants, creator } = now;
    start.hidden = !seeding || status !== "waiting";
    callOff.hidden = seeding ? Boolean(reason) : status !== "waiting";
    removal.hidden = !seeding || Boolean(reason);
    const [names, chosen] = [seatNames({ seats: entrants }), whom.value];
    const options = entrants.map(({ type, player, removed }, entrant) => {
      // Before the start a place can change hands, so a person is named and not numbered.
      const value = JSON.stringify(player ? { player } : { entrant });
      const removable = type !== "open" && !removed && player !== creator;
      return removable && h("option", { value, selected: value === chosen }, names[entrant]);
    });
    fill(whom, h("option", { value: "" }, "Choose…"), options);
  }
  update(first);
  const more = h("details", h("summary", "Entrants and name"), h("div.stack", removal, naming));
  const element = h(
    "section.panel",
    h("h2", "You are the organiser"),
    h("div.row", start, callOff),
    more,
  );
  return { element, update };
}
