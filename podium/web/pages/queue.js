// Waiting for rivals of about your rating.

import { get, getPage, send } from "../core/api.js";
import { gameInfo } from "../core/catalogue.js";
import { command } from "../core/commands.js";
import { every, fill, h, range } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { go, reload } from "../core/navigation.js";
import { me } from "../core/session.js";
import { count, terms } from "../core/words.js";
import { button, heading, loading, toast } from "../parts/feedback.js";
import { field, form, gameTabs, select } from "../parts/forms.js";
import { offerNewCards } from "../parts/new-cards.js";
import { clockField, optionFields, ratedField, termsFrom } from "../parts/seating.js";
import { quickOptions } from "./lobby.js";

const POLL_MS = 1000;

/** @type {(entry: any, signal: AbortSignal) => HTMLElement} */
function waiting(entry, signal) {
  const progress = h("p.hint", "The match starts by itself, even if you leave this page.");
  const path = `/v1/queue/${entry.id}`;
  every(POLL_MS, signal, async () => {
    const now = await get(path).catch(() => null);
    if (signal.aborted) return;
    if (!now) return fill(progress, "The connection is lost. You keep your place.");
    if (now.status === "waiting")
      return fill(
        progress,
        now.rating_gap == null
          ? "Anyone will do."
          : `Looking within ${now.rating_gap} of your rating, and widening.`,
      );
    if (now.match) return go(`#/match/${now.match}`);
    toast(now.failure ?? "No rival came. Try again, or play the bots.");
    reload();
  });
  return h(
    "div.panel.centred",
    loading(`Waiting for ${count(entry.seats - 1, "rival")}`),
    h("p", terms(entry)),
    progress,
    button("", "Leave the queue", () => send("DELETE", path).then(reload)),
  );
}

/** @type {View} */
export async function queuePage({ parts: [id], signal }) {
  const game = await gameInfo(id);
  const entries = me() ? (await getPage("/v1/queue")).items : [];
  const entry = entries.find((each) => each.game === game.id && each.status === "waiting");
  /** @param {Record<string, string>} values */
  async function enter(values) {
    await ensurePlayer();
    await offerNewCards(termsFrom(game, values));
    const made = await command("/v1/queue", {
      ...termsFrom(game, values),
      seats: Number(values.seats),
    });
    go(made.match ? `#/match/${made.match}` : location.hash);
  }
  const sizes = range(Math.max(2, game.min_seats), game.max_seats);
  const asking = () =>
    h(
      "div.panel",
      form(
        "Join the queue",
        enter,
        h(
          "div.fields",
          field(
            "Players",
            select(
              "seats",
              sizes.map((n) => [n, `${n}`]),
            ),
          ),
          optionFields(game, quickOptions(game), ["grid"]),
          clockField("The usual"),
        ),
        ratedField(true),
      ),
    );
  const body = h(
    "div.narrow",
    heading("Find a rival", "You meet people of about your rating who chose the same terms."),
    await gameTabs(game, (other) => `#/queue/${other}`),
    entry ? waiting(entry, signal) : asking(),
  );
  return { title: "Find a rival", body };
}
