// A first visitor gets a name without being asked for one.

import { post, Problem } from "./api.js";
import { deviceLabel } from "./device.js";
import { me, setSession } from "./session.js";

const MANNERS = ["Swift", "Bold", "Lucky", "Nimble", "Steady", "Clever", "Daring", "Merry"];
const ANIMALS = ["Marten", "Heron", "Lynx", "Otter", "Falcon", "Ibex", "Hare", "Badger"];

/** @param {number} bound */
const below = (bound) => Math.floor(Math.random() * bound);

/** @type {(tries: number) => Promise<Session>} */
async function register(tries) {
  const name = `${MANNERS[below(MANNERS.length)]} ${ANIMALS[below(ANIMALS.length)]} ${100 + below(9900)}`;
  try {
    const session = await post("/v1/players", { name, label: deviceLabel() });
    setSession(session);
    return session;
  } catch (error) {
    if (tries > 1 && error instanceof Problem && error.body.code === "name_taken")
      return register(tries - 1);
    throw error;
  }
}

/** @type {Promise<Session> | null} */
let registering = null;

export async function ensurePlayer() {
  return me() ?? (registering ??= register(5).finally(() => (registering = null)));
}
