// A match on your own terms, against friends or bots.

import { gameInfo } from "../core/catalogue.js";
import { command } from "../core/commands.js";
import { h } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { go } from "../core/navigation.js";
import { heading } from "../parts/feedback.js";
import { checkbox, form, gameTabs } from "../parts/forms.js";
import { offerNewCards } from "../parts/new-cards.js";
import {
  clockField,
  optionFields,
  ratedField,
  seatFields,
  seatsFrom,
  STRANGERS_CLOCK,
  termsFrom,
} from "../parts/seating.js";
import { quickOptions, quickSeats } from "./lobby.js";

/** @type {View} */
export async function newMatchPage({ parts: [id], query }) {
  const game = await gameInfo(id);
  const invitee = query.get("invite");
  const friendly = Boolean(invitee) || query.has("with");
  const kinds = friendly ? ["me", invitee ? "invite" : "open"] : quickSeats(game);
  /** @param {Record<string, string>} values */
  async function create(values) {
    const seats = await seatsFrom(values);
    if ("listed" in values) values.clock ||= `${STRANGERS_CLOCK}`;
    await ensurePlayer();
    if (Object.values(values).includes("me")) await offerNewCards(termsFrom(game, values));
    const match = await command("/v1/matches", {
      ...termsFrom(game, values),
      seats,
      private: !("listed" in values) && Object.values(values).includes("open"),
    });
    // The server has now committed to its seed, so it cannot pick one to suit entropy sent from here
    // on. This request fails harmlessly if the match has already started.
    if (match.status === "waiting" && match.you !== null && !match.to_stir)
      await command(`/v1/matches/${match.id}/stir`).catch(() => {});
    go(`#/match/${match.id}`);
  }
  const title = friendly ? "Challenge a friend" : "New match";
  const body = h(
    "div.narrow",
    heading(title, game.summary),
    await gameTabs(game, (other) => `#/new/${other}?${query}`),
    h(
      "div.panel",
      form(
        friendly ? "Create the challenge" : "Start the match",
        create,
        await seatFields(game, kinds, game.min_seats, game.max_seats, invitee),
        h(
          "div.fields",
          optionFields(game, quickOptions(game)),
          clockField("None unless rated or listed"),
        ),
        ratedField(false),
        checkbox("List open seats in the lobby, for anyone to take", { name: "listed" }),
      ),
    ),
  );
  return { title, body };
}
