// A replay's controls: buttons, a scrubber and the keys for them.

import { fill, h, svg } from "../core/dom.js";
import { select } from "./forms.js";

const ICONS = {
  First: "M5 5h3v14H5zM19 5v14L9 12z",
  Back: "M15 4l2 2l-6 6l6 6l-2 2l-8-8z",
  Play: "M7 4v16l13-8z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  Forward: "M9 4L7 6l6 6l-6 6l2 2l8-8z",
  Last: "M16 5h3v14h-3zM5 5v14l10-7z",
};
const SCRUBBING_SPEED = 3;

/**
 * @param {number} last The highest index.
 * @param {number} index Where to begin.
 * @param {(index: number, speed: number) => Promise<void>} show Resolves when the next may follow.
 * @param {AbortSignal} signal
 */
export function transport(last, index, show, signal) {
  /** Each press of Play puts a new object here, and the loop of an earlier press then stops. @type {object | null} */
  let playing = null;
  const slider = /** @type {HTMLInputElement} */ (
    h("input", {
      type: "range",
      min: 0,
      max: last,
      "aria-label": "Position in the match",
      oninput: () => seek(slider.valueAsNumber),
    })
  );
  const speed = select(
    "speed",
    [0.5, 1, 2, 4, 8].map((times) => [times, `${times}×`]),
    1,
    { "aria-label": "Speed" },
  );

  /** @type {(element: HTMLElement, name: keyof ICONS, key: string) => HTMLElement} */
  function label(element, name, key) {
    Object.assign(element, { ariaLabel: name, title: `${name} (${key})` });
    fill(
      element,
      svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] })),
    );
    return element;
  }
  /** @type {(name: keyof ICONS, key: string, onclick: () => void) => HTMLElement} */
  const control = (name, key, onclick) =>
    label(h("button.icon", { type: "button", onclick }), name, key);

  /** @type {(to: number, pace: number) => Promise<void>} */
  function move(to, pace) {
    slider.valueAsNumber = index = Math.max(0, Math.min(last, to));
    return show(index, pace);
  }

  function stop() {
    playing = null;
    label(play, "Play", "Space");
  }

  /** @param {number} to */
  function seek(to) {
    stop();
    move(to, SCRUBBING_SPEED);
  }

  async function toggle() {
    if (playing) return stop();
    const spell = (playing = {});
    label(play, "Pause", "Space");
    if (index === last) await move(0, Number(speed.value));
    while (playing === spell && index < last && !signal.aborted)
      await move(index + 1, Number(speed.value));
    if (playing === spell) stop();
  }

  /** @type {Record<string, () => void>} */
  const keys = {
    Home: () => seek(0),
    ArrowLeft: () => seek(index - 1),
    " ": toggle,
    ArrowRight: () => seek(index + 1),
    End: () => seek(last),
  };
  document.addEventListener(
    "keydown",
    (event) => {
      const taken =
        event.target instanceof Element &&
        event.target.matches(event.key === " " ? "button, select" : "select");
      if (!keys[event.key] || taken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[event.key]();
    },
    { signal },
  );

  const play = control("Play", "Space", toggle);
  play.classList.add("primary");
  seek(index);
  const element = h(
    "div.transport",
    control("First", "Home", keys.Home),
    control("Back", "←", keys.ArrowLeft),
    play,
    control("Forward", "→", keys.ArrowRight),
    control("Last", "End", keys.End),
    slider,
    speed,
  );
  return { element, seek };
}
