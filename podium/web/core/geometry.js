// Points on a board or a map.

/** @type {(a: Point, b: Point) => number} */
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
