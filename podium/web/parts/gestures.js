// Taps, drags, pinches and Ctrl with the wheel, on a surface that pans and zooms.

import { apart } from "../core/geometry.js";

const DRAG_PX = 5;
const WHEEL_PX_TO_DOUBLE = 100;

/**
 * Points are in pixels from the surface's corner.
 * @param {Element} surface
 * @param {{tap(at: Point): void, move(from: Point, to: Point, doublings: number): void}} on
 */
export function onGestures(surface, { tap, move }) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  let moved = false;

  /** @type {(event: MouseEvent) => Point} */
  function pointOf({ clientX, clientY }) {
    const { left, top } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
  /** @type {() => {middle: Point, spread: number}} */
  function grip() {
    const [a, b = a] = fingers.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], spread: apart(a, b) || 1 };
  }
  /** @type {(name: string, handle: (event: any) => void) => void} */
  const listen = (name, handle) => surface.addEventListener(name, handle, { passive: false });

  listen("pointerdown", (/** @type {PointerEvent} */ event) => {
    moved = fingers.size > 0;
    fingers.set(event.pointerId, pointOf(event));
    surface.setPointerCapture(event.pointerId);
  });
  listen("pointermove", (/** @type {PointerEvent} */ event) => {
    const last = fingers.get(event.pointerId);
    if (!last || !(moved ||= apart(last, pointOf(event)) > DRAG_PX)) return;
    const before = grip();
    fingers.set(event.pointerId, pointOf(event));
    const after = grip();
    move(before.middle, after.middle, Math.log2(after.spread / before.spread));
  });
  listen("pointerup", (/** @type {PointerEvent} */ event) => {
    if (fingers.has(event.pointerId) && !moved) tap(pointOf(event));
  });
  listen("lostpointercapture", ({ pointerId }) => fingers.delete(pointerId));
  // A touchpad's pinch also arrives as Ctrl with the wheel. The wheel alone still scrolls the page.
  listen("wheel", (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const doublings = Math.max(-1, Math.min(1, -event.deltaY / WHEEL_PX_TO_DOUBLE));
    move(pointOf(event), pointOf(event), doublings);
  });
}
