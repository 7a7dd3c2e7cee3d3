// The second half of a double tap must not land on a control that the first half brought up.

const SETTLE_MS = 450;

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** The controls inside these elements ignore pointers for a moment. Keys still work. @param {Element[]} elements */
export function ignoreStrayTaps(...elements) {
  for (const element of elements) {
    clearTimeout(timers.get(element));
    element.classList.add("settling");
    timers.set(
      element,
      window.setTimeout(() => element.classList.remove("settling"), SETTLE_MS),
    );
  }
}
