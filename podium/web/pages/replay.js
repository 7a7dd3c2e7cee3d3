// Any match, entry by entry.

import { address, get, Problem } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { fill, h, pause, wantsMotion } from "../core/dom.js";
import { absolute, go } from "../core/navigation.js";
import { readStream } from "../core/stream.js";
import { seatNames, terms } from "../core/words.js";
import { tableFor } from "../games/index.js";
import { button, copy, heading, panel } from "../parts/feedback.js";
import { field, select } from "../parts/forms.js";
import { guideButton } from "../parts/guide.js";
import { logLine, logList, tell } from "../parts/log.js";
import { plot } from "../parts/plot.js";
import { podium } from "../parts/seats.js";
import { transport } from "../parts/transport.js";
import { waitingRoom } from "./waiting-room.js";

const BEAT_MS = 420;
/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_DELAY_MS = 200;

/**
 * The match after each of its entries so far, from the start of play.
 * @type {(match: Match, seat: string | null, signal: AbortSignal) => Promise<Update[]>}
 */
async function framesOf(match, seat, signal) {
  /** @type {Update[]} */
  const frames = [];
  const enough = new AbortController();
  const complete = () => (frames.at(-1)?.seq ?? 0) >= match.seq;
  await readStream(
    address(`/v1/matches/${match.id}/stream`, { after: 0, seat, text: true }),
    AbortSignal.any([signal, enough.signal]),
    ({ event, data }) => {
      if (event === "update" && data) frames.push(JSON.parse(data));
      if (complete()) enough.abort();
    },
  ).catch((error) => {
    if (error instanceof Problem) throw error;
  });
  if (!complete()) throw new Error("The connection was lost before the whole match had arrived.");
  return frames.filter((frame) => frame.match.state);
}

/** @type {View} */
export async function replayPage({ parts: [id, seq], query, signal }) {
  /** @type {Match} */
  const match = await get(`/v1/matches/${id}`);
  const title = `Replay of ${gameName(match.game)}`;
  if (!match.state) return { title, body: waitingRoom(match, signal) };
  const seat = match.result
    ? (query.get("seat") ?? `${match.you ?? match.result.podium[0].seat}`)
    : null;
  const [table, frames] = await Promise.all([tableFor(match), framesOf(match, seat, signal)]);
  const names = seatNames(match);
  const [seats, log, now] = [h("ol.seats"), logList(), h("div.stack")];
  const last = frames.length - 1;
  let [index, drawn, drawing, rewriting] = [0, -1, Promise.resolve(), 0];
  const link = (eyes = query.get("seat")) =>
    address(`#/replay/${id}/${frames[index].seq}`, { seat: eyes });

  frames.forEach((frame) => table.note?.(frame));
  const texts = frames.map((frame) => tell(frame, table));
  const lines = frames.map(
    (frame, at) =>
      texts[at] &&
      logLine(
        frame.seq,
        h("button", { type: "button", tabindex: -1, onclick: () => controls.seek(at) }, texts[at]),
      ),
  );
  fill(
    log,
    lines.map((line) => line || null),
  );
  const measure = table.plot;
  const chart =
    measure &&
    plot(
      measure.title,
      frames.map((frame) => measure.values(frame.match.state)),
      names,
      (at) => controls.seek(at),
    );

  /** @param {number} beat */
  async function draw(beat) {
    if (drawn === index || signal.aborted) return;
    const [at, onward] = [index, index === drawn + 1];
    const { match: then, events } = frames[at];
    drawn = at;
    await table.show({ ...then, you: null }, events, onward && wantsMotion() ? beat : 0);
    fill(seats, table.standings({ ...then, you: match.you }));
    fill(
      now,
      then.result
        ? podium({ ...then, you: match.you })
        : [h("h2", `Entry ${then.seq} of ${frames[last].seq}`), h("p", texts[at])],
    );
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = lines[at];
    if (line) line.ariaCurrent = "step";
    centreLog();
  }

  function centreLog() {
    const line = lines[drawn];
    if (line) log.scrollTop = line.offsetTop - log.clientHeight / 2;
  }
  new ResizeObserver(centreLog).observe(log);

  /** @type {(to: number, speed: number) => Promise<void>} */
  async function show(to, speed) {
    index = to;
    chart?.mark(to);
    clearTimeout(rewriting);
    rewriting = window.setTimeout(
      () => signal.aborted || history.replaceState(history.state, "", link()),
      ADDRESS_DELAY_MS,
    );
    drawing = drawing.then(() => draw(BEAT_MS / speed));
    await Promise.all([drawing, pause(BEAT_MS / speed)]);
  }

  const start = seq ? frames.findLastIndex((frame) => frame.seq <= Number(seq)) : 0;
  const controls = transport(last, Math.max(0, start), show, signal);
  await drawing;
  const eyes = select(
    "seat",
    names.map((name, number) => [number, name]),
    seat,
    { onchange: () => go(link(eyes.value)) },
  );
  const tools = [
    guideButton(match.game, table),
    button("", "Copy link", () => copy(absolute(link()))),
    match.result
      ? h("a.button.primary", { href: `#/audit/${id}` }, "Audit")
      : h("a.button.primary", { href: `#/match/${id}` }, "Go live"),
  ];
  const body = h(
    "div.match.replay",
    heading(gameName(match.game), ["Replay", terms(match)].filter(Boolean).join(" · "), tools),
    h("div.stage", table.board, controls.element),
    h(
      "div.side",
      h("section.panel.now", now, table.caption),
      panel("Standings", seats, match.result && table.hasHands && field("Show the hand of", eyes)),
    ),
    h("div.below", chart && h("div.panel", chart.element), panel("Log", log)),
  );
  return { title, body };
}
