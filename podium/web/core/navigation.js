// Moving between pages. `main.js` draws a page whenever the address's hash changes.

export const reload = () => void dispatchEvent(new Event("hashchange"));

/** @param {string} hash */
export function go(hash) {
  if (location.hash === hash) reload();
  else location.hash = hash;
}

/** @param {string} hash */
export const absolute = (hash) => new URL(`/${hash}`, location.href).href;
