// This device's signing key. The browser signs with it, and never lets a page read it.

import { post, Problem } from "./api.js";
import { deviceLabel } from "./device.js";
import { me } from "./session.js";

/** @typedef {{secret: CryptoKey, hex: string}} DeviceKey */

const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);
const toHex = (/** @type {ArrayBuffer} */ bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
const base64url = (/** @type {Uint8Array} */ bytes) =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Only IndexedDB can hold a key that cannot be exported. @param {IDBTransactionMode} mode */
async function keyStore(mode) {
  const opening = indexedDB.open("podium.keys");
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
  return (await outcome(opening)).transaction("keys", mode).objectStore("keys");
}

/** @type {(player: string) => Promise<DeviceKey | undefined>} */
export const storedKey = (player) =>
  keyStore("readonly")
    .then((store) => outcome(store.get(player)))
    .catch(() => undefined);

/** @type {(player: string) => Promise<DeviceKey>} */
async function makeKey(player) {
  const pair = /** @type {CryptoKeyPair} */ (
    await crypto.subtle.generateKey("Ed25519", false, ["sign"])
  );
  const key = {
    secret: pair.privateKey,
    hex: toHex(await crypto.subtle.exportKey("raw", pair.publicKey)),
  };
  await outcome((await keyStore("readwrite")).put(key, player));
  return key;
}

/** @type {(player: string, key: DeviceKey) => Promise<DeviceKey>} */
async function register(player, key) {
  const proof = await crypto.subtle.sign("Ed25519", key.secret, utf8(`podium-key ${player}`));
  await post("/v1/me/keys", { public_key: key.hex, proof: toHex(proof), label: deviceLabel() });
  return key;
}

/** @type {(player: string) => Promise<DeviceKey | null>} */
async function keyInUse(player) {
  try {
    // Tabs take turns, so that a device makes one key.
    return await navigator.locks.request("podium.key", async () => {
      const key = (await storedKey(player)) ?? (await makeKey(player));
      return register(player, key).catch(async (error) => {
        if (error.body?.code !== "key_used") throw error;
        return register(player, await makeKey(player));
      });
    });
  } catch (error) {
    if (error instanceof Problem && error.body.code !== "too_many_keys") throw error;
    return null;
  }
}

/** @type {Map<string, Promise<DeviceKey | null>>} */
const keys = new Map();

/** The next command asks the server again whether the key is in use. */
export const doubtKey = () => keys.clear();

/** Null where the browser cannot sign, as over plain HTTP, or the account has no room for a key. */
export async function deviceKey() {
  const player = me()?.id;
  if (!player) return null;
  const key = keys.get(player) ?? keyInUse(player);
  keys.set(player, key);
  key.then((found) => found ?? doubtKey(), doubtKey);
  return key;
}

/** A compact JWS. @type {(key: DeviceKey, payload: object) => Promise<string>} */
export async function sign({ secret, hex }, payload) {
  const parts = [{ alg: "EdDSA", kid: hex }, payload];
  const signed = parts.map((part) => base64url(utf8(JSON.stringify(part)))).join(".");
  const signature = await crypto.subtle.sign("Ed25519", secret, utf8(signed));
  return `${signed}.${base64url(new Uint8Array(signature))}`;
}
