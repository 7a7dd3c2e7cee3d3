// Builds elements. Strings only ever become text nodes, so no name can be markup.

/** @typedef {Record<string, unknown>} Attributes */

/** @type {(children: Child[]) => (Node | string)[]} */
const nodes = (children) =>
  children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    if (child == null || child === false) return [];
    return [child instanceof Node ? child : String(child)];
  });

/** @type {<E extends Element>(element: E, classes: string[], rest: (Attributes | Child)[]) => E} */
function dress(element, classes, rest) {
  const [first] = rest;
  const hasAttributes = first?.constructor === Object;
  for (const [name, value] of Object.entries(hasAttributes ? first : {})) {
    if (typeof value === "function")
      element.addEventListener(name.slice(2), (event) => value(event));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.classList.add(...classes.filter(Boolean));
  element.append(...nodes(/** @type {Child[]} */ (hasAttributes ? rest.slice(1) : rest)));
  return element;
}

/**
 * `h("a.button", {href, onclick}, "Text")`. The attributes can be left out.
 * @type {(selector: string, ...rest: (Attributes | Child)[]) => HTMLElement}
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElement(tag), classes, rest);
}

/** @type {(selector: string, ...rest: (Attributes | Child)[]) => SVGElement} */
export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/**
 * Replaces an element's children. The keyboard's focus moves to the new child with the same `data-key`.
 * @type {(element: Element, ...children: Child[]) => void}
 */
export function fill(element, ...children) {
  const key =
    element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...nodes(children));
  if (key) focus(element.querySelector(`[data-key="${CSS.escape(key)}"]`));
}

/** @param {Element | null} element */
export function focus(element) {
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
}

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) =>
  milliseconds > 0
    ? new Promise((resolve) => setTimeout(resolve, milliseconds))
    : Promise.resolve();

export const wantsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @type {(from: number, to: number) => number[]} */
export const range = (from, to) =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);

/** @type {(milliseconds: number, signal: AbortSignal, work: () => void) => void} */
export function every(milliseconds, signal, work) {
  if (signal.aborted) return;
  const timer = setInterval(() => document.hidden || work(), milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
}
