// A player's cards, and where each came from.

import { auditCollection } from "../audit/collection.js";
import { address, get, getAll, ifFound } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { reload } from "../core/navigation.js";
import { me } from "../core/session.js";
import { day, personName } from "../core/words.js";
import { auditReport } from "../parts/audit.js";
import { AGES, cardFace } from "../parts/card.js";
import { button, empty, heading } from "../parts/feedback.js";
import { askToPublish, whenPublic } from "../parts/new-cards.js";
import { openCity } from "../walking/city.js";

/** @type {(id: string, set: string) => Promise<Owned[]>} */
async function collectionOf(id, set) {
  const items = await ifFound(getAll(`/v1/players/${id}/collection`, { set }));
  // An erased player who collected nothing is still known by their matches. Any other id is refused.
  if (!items) await get(`/v1/players/${id}/ratings`, { game: "florence", limit: 1 });
  return items ?? [];
}

/** @type {View} */
export async function collectionPage({ parts: [id = me()?.id], query }) {
  const { set, holdings, staleness } = await openCity(query.get("set"));
  const mine = id === me()?.id;
  /** @type {[{name: string} | null, Owned[]]} */
  const [player, items] = mine
    ? [null, holdings.items]
    : await Promise.all([
        ifFound(get(`/v1/players/${id}`)).then((found) => ({ name: personName(found?.name) })),
        collectionOf(`${id}`, set.id),
      ]);
  const visits = new Map(
    items.filter(({ source }) => source === "check_in").map((item) => [item.card, item]),
  );
  const pending = mine ? holdings.pending : [];
  const waiting = new Map(pending.map((item) => [item.card, item]));
  const mapLink = (site = "") => address(`#/map/${site}`, { set: query.get("set") });

  /** @param {Card} card */
  function entry(card) {
    const [visit, hidden] = [visits.get(card.id), waiting.get(card.id)];
    const from = (visit ?? hidden)?.site;
    const site = set.sites?.find((each) =>
      from ? each.id === from : each.cards.includes(card.id),
    );
    const place = site ? h("a", { href: mapLink(site.id) }, site.name) : from;
    if (hidden)
      return h(
        "li",
        cardFace(card),
        h("small", place, `, public on ${whenPublic(hidden.publish_at)}`),
      );
    const origin = visit
      ? [
          place,
          `, ${day(visit.at ?? "")}${visit.revoked ? ", revoked" : ""} `,
          h("code", { title: `Entry ${visit.seq}: ${visit.hash}` }, visit.hash?.slice(0, 8)),
        ]
      : card.base
        ? "Base card"
        : ["At ", place];
    return h(
      (visit && !visit.revoked) || card.base ? "li" : "li.missing",
      cardFace(card),
      h("small", origin),
    );
  }
  /** @type {(title: string, cards: Card[], ifNone: Child) => HTMLElement} */
  const shelf = (title, cards, ifNone) =>
    h(
      "section.stack",
      h("h2", title, h("span.tag", cards.length)),
      cards.length ? h("ul.album", cards.map(entry)) : empty(ifNone),
    );

  const ages = Object.keys(AGES);
  const cards = set.cards.toSorted((a, b) => ages.indexOf(a.color) - ages.indexOf(b.color));
  const report = h("div");
  const title = player ? `${player.name}'s collection` : "Your collection";
  const held = cards.filter((card) => card.base || visits.has(card.id));
  const body = [
    heading(
      title,
      [
        `${held.length} of ${cards.length} cards`,
        pending.length > 0 && `, and ${pending.length} more that only you can see`,
        ". A match deals from the public ones",
        items.some((item) => item.revoked) ? ", except the revoked." : ".",
      ],
      h("a.button", { href: mapLink() }, "Map"),
      id &&
        items.length > 0 &&
        button("primary", "Audit", async () =>
          fill(report, auditReport(await auditCollection(id, set, items))),
        ),
    ),
    staleness,
    report,
    pending.length > 0 && [
      shelf(
        "Seen only by you",
        cards.filter((card) => waiting.has(card.id)),
        "None.",
      ),
      h(
        "div.row",
        button("", "Play them now", async () => (await askToPublish(pending)) && reload()),
      ),
    ],
    shelf(
      "Collected in the city",
      cards.filter((card) => visits.has(card.id)),
      ["None yet. ", h("a", { href: mapLink() }, "Visit a place"), " and check in."],
    ),
    shelf(
      "Base cards",
      cards.filter((card) => card.base && !visits.has(card.id)),
      "None.",
    ),
    shelf(
      "Still out there",
      cards.filter((card) => !held.includes(card) && !waiting.has(card.id)),
      "Nothing: the collection is complete.",
    ),
  ];
  return { title, body };
}
