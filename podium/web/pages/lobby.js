// The front page: start a game, answer a challenge, watch others.

import { getPage } from "../core/api.js";
import { games } from "../core/catalogue.js";
import { command } from "../core/commands.js";
import { every, fill, h } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { championships, inbox, inboxEvents, invitesMe, queued } from "../core/inbox.js";
import { go } from "../core/navigation.js";
import { me } from "../core/session.js";
import { championshipRow } from "../parts/championship-row.js";
import { cover } from "../parts/covers.js";
import { button, empty, panel } from "../parts/feedback.js";
import { matchList, matchRow } from "../parts/lists.js";
import { offerNewCards } from "../parts/new-cards.js";
import { queueRow } from "../parts/queued.js";

const REFRESH_MS = 5000;
const SHOWN = 6;
const OPEN_SEARCHED = 50;

/** A first race is a short one. @param {GameInfo} game */
export const quickOptions = (game) => (game.options.properties?.laps ? { laps: 1 } : {});

/** @type {(game: GameInfo) => string[]} */
export function quickSeats(game) {
  const size = Math.max(game.min_seats, Math.min(game.max_seats, game.historical_seats ? 6 : 3));
  return ["me", ...Array(size - 1).fill(game.historical_seats ? "historical" : "bot:casual")];
}

/** @param {GameInfo} game */
async function gameCard(game) {
  async function playNow() {
    await ensurePlayer();
    await offerNewCards({ game: game.id });
    const seats = quickSeats(game).map((kind) => ({ type: kind.split(":")[0] }));
    const match = await command("/v1/matches", {
      game: game.id,
      options: quickOptions(game),
      seats,
    });
    go(`#/match/${match.id}`);
  }
  const link = (/** @type {string} */ href, /** @type {string} */ text) => h("a", { href }, text);
  return h(
    "article.game",
    { "aria-label": game.name },
    await cover(game),
    h(
      "div.blurb",
      h("h2", game.name),
      h("p", game.summary),
      button("primary", game.historical_seats ? "Race the legends" : "Play the bots", playNow),
      h(
        "div.ways",
        link(`#/new/${game.id}?with=friend`, "Challenge a friend"),
        link(`#/queue/${game.id}`, "Find a rival"),
        link(`#/new/${game.id}`, "Customise"),
      ),
    ),
  );
}

/** @type {(query: Record<string, unknown>) => Promise<MatchSummary[]>} */
const matches = async (query) => (await getPage("/v1/matches", { limit: SHOWN, ...query })).items;

/** @type {View} */
export async function lobbyPage({ signal }) {
  const [yours, lists] = [h("div.sections"), h("div.columns")];
  /** @type {MatchSummary[]} */
  let mine = [];
  function showMine() {
    const rows = [
      ...[...inbox.values()].map(({ match, label, text }) =>
        matchRow(match, label, match.state ? undefined : text),
      ),
      ...mine.filter(({ id }) => !inbox.has(id)).map((match) => matchRow(match)),
    ];
    const cups = [...championships.values()].map((each) =>
      championshipRow(each, invitesMe(each) ? "Invitation" : undefined),
    );
    fill(
      yours,
      queued.length > 0 &&
        panel("You are in the queue", h("ul.items.across", queued.map(queueRow))),
      rows.length > 0 && panel("Your matches", h("ul.items.across", rows)),
      cups.length > 0 && panel("Your championships", h("ul.items.across", cups)),
    );
  }
  async function refresh() {
    const player = me()?.id;
    const [live, open, finished, ...own] = await Promise.all([
      matches({ status: "playing" }),
      matches({ joinable: true, limit: OPEN_SEARCHED }),
      matches({ status: "finished" }),
      ...(player ? ["playing", "waiting"].map((status) => matches({ status, player })) : []),
    ]);
    mine = own.flat();
    // A stranger who walks away from a match with no clock would leave it open for ever.
    const timed = open.filter(({ clock }) => clock).slice(0, SHOWN);
    showMine();
    fill(
      lists,
      panel("Live now", matchList(live, "Nobody is playing at the moment.")),
      panel(
        "Open seats",
        matchList(timed, "No one is waiting. List a match of your own, and it shows here."),
      ),
      panel("Latest results", matchList(finished, "No match has finished yet.")),
    );
  }
  const update = () =>
    refresh().catch(() =>
      fill(lists, empty("The lists of matches cannot be loaded. Trying again…")),
    );
  const [cards] = await Promise.all([Promise.all((await games()).map(gameCard)), update()]);
  every(REFRESH_MS, signal, update);
  inboxEvents.addEventListener("change", showMine, { signal });
  const hero = h(
    "div.hero",
    h("h1", "Play for the podium. ", h("em", "Prove it.")),
    h(
      "p.lead",
      "Every roll and every card goes on a record that anyone can replay and check. No sign-up needed.",
    ),
  );
  return { title: "Play", body: [hero, yours, h("div.games", cards), lists] };
}
