// The games on offer and their content, each fetched once.

import { get, getAll, Problem } from "./api.js";

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/** @type {(key: string, load: () => Promise<any>) => Promise<any>} */
function once(key, load) {
  const promise = fetched.get(key) ?? load();
  fetched.set(key, promise);
  promise.catch(() => fetched.delete(key));
  return promise;
}

/** @type {Map<string, string>} */
const names = new Map();

/** @type {() => Promise<GameInfo[]>} */
export const games = () =>
  once("games", async () => {
    const all = await getAll("/v1/games");
    for (const game of all) names.set(game.id, game.name);
    return all;
  });

/** The game with this id, or the first if none is given. @param {string | undefined} id */
export async function gameInfo(id) {
  const game = (await games()).find((each) => !id || each.id === id);
  if (!game) throw new Problem(404, { detail: "This server has no such game." });
  return game;
}

/** @param {string} id */
export const gameName = (id) => names.get(id) ?? id;

/** @param {string} digest */
export const content = (digest) => once(digest, () => get(`/v1/content/${digest}`));

/** @type {(game: GameInfo | undefined, kind: string, id?: string | null) => Promise<any>} */
export async function contentOf(game, kind, id) {
  const ofKind = game?.content.filter((item) => item.kind === kind) ?? [];
  const found = ofKind.find((item) => item.id === id) ?? ofKind[0];
  if (!found) throw new Error(`This server has no ${kind} for that game.`);
  return content(found.digest);
}
