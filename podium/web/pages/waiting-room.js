// A match that has not started: its seats, and the link that fills them.

import { address } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { calledOff, nameIn, setAwaited } from "../core/challenges.js";
import { command } from "../core/commands.js";
import { fill, h } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { reload, signInLink } from "../core/navigation.js";
import { me } from "../core/session.js";
import { follow } from "../core/stream.js";
import { listed, personName, terms } from "../core/words.js";
import { blockButton } from "../parts/blocks.js";
import { connectionBanner } from "../parts/connection.js";
import { button, heading, loading } from "../parts/feedback.js";
import { offerNewCards } from "../parts/new-cards.js";
import { seatRow } from "../parts/seats.js";
import { shareBox } from "../parts/share.js";

/** @param {Match} match */
function ending(match) {
  const why = h("p");
  calledOff(match).then(
    ({ text }) => fill(why, `${text}.`),
    () => {},
  );
  return [
    h("h2", "This match was called off"),
    why,
    h("a.button.primary", { href: "#/" }, "Back to the lobby"),
  ];
}

/** For a visitor who may be one of the invited, and is not signed in as them. @param {Seat[]} invitations */
function signInPrompt(invitations) {
  const names = listed(invitations.map(({ name }) => personName(name)));
  const session = me();
  return session
    ? h(
        "p.hint",
        `This challenge is for ${names}. You are signed in as ${personName(session.name)}.`,
      )
    : [
        h("p", `This challenge is for ${names}.`),
        h("a.button.primary", { href: signInLink() }, "Sign in to answer"),
      ];
}

/** @param {Match} match @param {string | null} code */
function room(match, code) {
  setAwaited(match.id, match.status === "waiting" && match.you !== null);
  if (match.status === "aborted") return ending(match);
  if (match.to_stir) return loading("Every seat is taken. Dealing…");
  /** @type {(style: string, label: string, verb: string) => HTMLElement} */
  const offer = (style, label, verb) =>
    button(style, label, async () => {
      await ensurePlayer();
      if (verb === "join") await offerNewCards(match);
      await command(`/v1/matches/${match.id}/${verb}`, verb === "join" ? { code } : {});
      reload();
    });
  const player = me()?.id;
  const invited = match.seats.some((seat) => seat.type === "invite" && seat.player === player);
  const open = match.seats.some(({ type }) => type === "open");
  const lacksCode = open && Boolean(match.private) && !code;
  const joinable = match.you === null && (invited || (open && !lacksCode));
  const mine = match.creator === player;
  const invitations = match.seats.filter(({ type }) => type === "invite");
  const outsider = match.you === null && !mine && !invited;
  return [
    invited
      ? h("h2", `${nameIn(match, match.creator)} challenges you`)
      : joinable
        ? h("h2", "A seat is free")
        : outsider && !open
          ? h("h2", `A challenge from ${nameIn(match, match.creator)}`)
          : loading("Waiting for every seat to be taken"),
    h(
      "ol.seats",
      match.seats.map(({ seat, type }) =>
        seatRow(match, seat, type === "invite" ? "Invited" : type !== "open" && "Ready"),
      ),
    ),
    outsider && invitations.length > 0 && signInPrompt(invitations),
    !joinable &&
      lacksCode &&
      h("p.hint", "This match is private. Only its creator's link opens a seat."),
    !joinable &&
      !outsider &&
      !lacksCode && [
        h(
          "p.hint",
          "Send this link. The match starts when the seats are full, and any page will tell you.",
        ),
        shareBox(address(`#/match/${match.id}`, { code })),
      ],
    h(
      "div.row",
      joinable && offer("primary", "Take the seat", "join"),
      invited && offer("", "Decline", "decline"),
      invited && blockButton(match.creator),
      match.you !== null && !mine && offer("", "Leave", "leave"),
      mine && offer("quiet", "Call it off", "abort"),
    ),
  ];
}

/** @type {(match: Match, signal: AbortSignal, linkCode?: string | null) => Child} */
export function waitingRoom(match, signal, linkCode = null) {
  const code = match.join_code ?? linkCode;
  const [element, banner] = [h("div.panel", room(match, code)), connectionBanner()];
  if (match.status === "waiting") {
    follow(
      `/v1/matches/${match.id}/stream`,
      { after: match.seq },
      signal,
      (_, /** @type {Update} */ update) => {
        if (signal.aborted) return;
        if (update.match.state) reload();
        else fill(element, room({ ...update.match, private: match.private }, code));
      },
      banner.report,
    );
  }
  return h("div.narrow", heading(gameName(match.game), terms(match)), banner.element, element);
}
