// Waiting for rivals of about your rating.

import { gameInfo } from "../core/catalogue.js";
import { command } from "../core/commands.js";
import { every, fill, h, range } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { refreshQueue } from "../core/inbox.js";
import { go, reload } from "../core/navigation.js";
import { count, terms } from "../core/words.js";
import { heading, loading } from "../parts/feedback.js";
import { field, form, gameTabs, select } from "../parts/forms.js";
import { offerNewCards } from "../parts/new-cards.js";
import { leaveButton } from "../parts/queued.js";
import { clockField, optionFields, ratedField, termsFrom } from "../parts/seating.js";
import { quickOptions } from "./lobby.js";

const POLL_MS = 1000;

/** @type {(entry: QueueEntry, signal: AbortSignal) => HTMLElement} */
function waiting(entry, signal) {
  const progress = h("p.hint", "Looking for someone of about your rating.");
  every(POLL_MS, signal, async () => {
    const entries = await refreshQueue().catch(() => null);
    if (signal.aborted) return;
    if (!entries) return fill(progress, "The connection is lost. You keep your place.");
    const now = entries.find(({ id }) => id === entry.id);
    if (now?.match) go(`#/match/${now.match}`);
    else if (now?.status !== "waiting") reload();
    else if (now.rating_gap == null) fill(progress, "Anyone will do.");
    else fill(progress, `Looking within ${now.rating_gap} of your rating, and widening.`);
  });
  return h(
    "div.panel.centred",
    loading(`Waiting for ${count(entry.seats - 1, "rival")}`),
    h("p", terms(entry)),
    progress,
    h("p.hint", "You can look around meanwhile. Any page will tell you when the match starts."),
    leaveButton(entry, "Leave the queue"),
  );
}

/** @type {View} */
export async function queuePage({ parts: [id], signal }) {
  const game = await gameInfo(id);
  const entries = await refreshQueue();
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
          clockField(),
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
