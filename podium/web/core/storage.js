// What the browser remembers. Where storage is blocked or full, it lasts until the page closes.

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @type {(key: string) => any} */
export function recall(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(`podium.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  try {
    localStorage.setItem(`podium.${key}`, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}
