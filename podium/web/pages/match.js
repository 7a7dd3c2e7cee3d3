// Playing or watching a match, live.

import { rowOf } from "../audit/match.js";
import { get, getAll } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { answerDeal, command } from "../core/commands.js";
import { fill, h, wantsMotion } from "../core/dom.js";
import { readServerTime } from "../core/server-time.js";
import { follow } from "../core/stream.js";
import { terms } from "../core/words.js";
import { tableFor } from "../games/index.js";
import { witness } from "../parts/audit.js";
import { connectionBanner } from "../parts/connection.js";
import { countdown } from "../parts/countdown.js";
import { button, confirmed, heading, panel, toast } from "../parts/feedback.js";
import { guideButton, isLearning, setLearning } from "../parts/guide.js";
import { logLine, logList, tell } from "../parts/log.js";
import { turnPanel } from "../parts/turn.js";
import { waitingRoom } from "./waiting-room.js";

const BEAT_MS = 420;
/** With more entries than this left to show, the board jumps ahead. */
const LONGEST_BACKLOG = 60;

/** @type {View} */
export async function matchPage({ parts: [id], query, signal }) {
  /** @type {Match} */
  const match = await get(`/v1/matches/${id}`).then(answerDeal);
  if (!match.finished_at) witness(match);
  const championship = query.get("championship")?.match(/^[\w-]+$/)?.[0] ?? null;
  return {
    title: gameName(match.game),
    body: match.state
      ? await live(match, championship, signal)
      : waitingRoom(match, signal, query.get("code")),
  };
}

/** Whether the list has the match as finished, while its own record goes on. @param {string} id */
async function hasLostItsEnding(id) {
  // The record is read last, since the match may really have ended meanwhile.
  return Boolean((await rowOf(id))?.finished_at) && !(await get(`/v1/matches/${id}`)).finished_at;
}

/** @param {string} id */
const lostEnding = (id) =>
  h(
    "p.warning",
    { role: "alert" },
    "The server lists this match as finished, but its record has no ending. ",
    h("a", { href: `#/audit/${id}` }, "Audit it"),
  );

/** @type {(first: Match, championship: string | null, signal: AbortSignal) => Promise<Child>} */
async function live(first, championship, signal) {
  const path = `/v1/matches/${first.id}`;
  /** @type {[Table, Entry[], unknown]} */
  const [table, entries] = await Promise.all([
    tableFor(first),
    getAll(`${path}/events`, { text: true }),
    first.deadline && readServerTime(),
  ]);
  let [shown, newest, catchingUp, wasCutOff, skipping] = [first, first, false, false, false];
  const [seats, log, banner] = [h("ol.seats"), logList(), connectionBanner()];
  const spoken = h("p.ticker", { role: "status" });
  const clock = countdown(() => newest, signal);
  function skip() {
    skipping = true;
    if (!newest.result) toast("The others are still playing. The result will appear here.");
  }
  const turn = turnPanel({ game: first.game, table, championship, clock, skip });
  turn.element.append(spoken);
  const resign = button("quiet", "Resign", async () => {
    if (
      await confirmed(
        "Resign this match?",
        "You cannot take it back. Any others play on.",
        "Resign",
      )
    )
      await command(`${path}/resign`);
  });
  /** @type {Update[]} */
  const backlog = [];
  /** The seats with a stream open, once the server has said. @type {number[] | null} */
  let connected = null;

  /** @param {Entry} entry */
  function record(entry) {
    const text = tell(entry, table);
    if (!text) return;
    log.prepend(logLine(entry.seq, text));
    fill(spoken, text);
  }

  function showSeats() {
    fill(seats, table.standings(shown));
    for (const row of connected && !shown.result ? seats.querySelectorAll("[data-person]") : []) {
      if (!connected?.includes(Number(row.getAttribute("data-person"))))
        row.querySelector(".who")?.append(h("span.tag", "away"));
    }
  }

  /** @param {Match} match */
  function settle(match) {
    shown = match;
    turn.show(match, match.decision === newest.decision);
    resign.hidden =
      match.you === null || Boolean(match.result) || match.resigned.includes(match.you);
    showSeats();
  }

  /** Acts out each entry in turn, faster when the visitor's clock or a queue of entries is waiting. */
  async function catchUp() {
    catchingUp = true;
    for (let update = backlog.shift(); update && !signal.aborted; update = backlog.shift()) {
      const hurry = newest.decision && newest.deadline ? 4 : 1 + Math.floor(backlog.length / 8) / 2;
      const jump =
        skipping || !wantsMotion() || document.hidden || backlog.length > LONGEST_BACKLOG;
      if (update.match.decision !== shown.decision) turn.show(shown, false);
      table.note?.(update);
      await table.show(update.match, update.events, jump ? 0 : BEAT_MS / hurry);
      record(update);
      settle(update.match);
      const { result, you, resigned } = update.match;
      if (result?.reason === "completed" && you !== null && !resigned.includes(you))
        setLearning(first.game, false);
    }
    catchingUp = false;
  }

  const past = entries.filter(({ seq }) => seq <= first.seq);
  for (const entry of past) {
    table.note?.(entry);
    record(entry);
  }
  await table.show(first, past.at(-1)?.events ?? [], 0);
  settle(first);
  if (!first.result) {
    hasLostItsEnding(first.id).then(
      (lost) => lost && turn.element.firstElementChild?.after(lostEnding(first.id)),
      () => {},
    );
    follow(
      `${path}/stream`,
      { after: first.seq, presence: true, text: true },
      signal,
      (event, data) => {
        if (event === "presence") {
          connected = data.connected;
          return showSeats();
        }
        if (event !== "update") return;
        backlog.push(data);
        newest = data.match;
        if (!catchingUp) catchUp();
      },
      (isConnected) => {
        banner.report(isConnected);
        // A device that has slept may have had its clock put right meanwhile.
        if (isConnected && first.clock) readServerTime();
        if (isConnected && wasCutOff) turn.clearProblem();
        wasCutOff = !isConnected;
      },
    );
  }
  const title = heading(gameName(first.game), terms(first), guideButton(first.game, table), resign);
  title.prepend(h("a.back", { href: "#/", "aria-label": "Leave for the lobby" }, "‹"));
  return h(
    `div.match.live.${isLearning(first.game) ? "learning" : ""}`,
    banner.element,
    h("div.arena", title, h("div.stage", table.board), turn.element),
    h("div.side", panel("Standings", seats)),
    h("div.below", panel("Log", log)),
  );
}
