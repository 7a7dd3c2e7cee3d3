// Where the visitor is, and how far that is from somewhere.

const EARTH_RADIUS_M = 6_371_009;
const PERMISSION_DENIED = 1;

/** @type {() => Promise<GeolocationCoordinates>} */
const whereAmI = () =>
  new Promise((resolve, reject) => {
    if (!isSecureContext || !navigator.geolocation)
      return reject(new Error("Browsers give a location only to pages on HTTPS or localhost."));
    const fail = (/** @type {GeolocationPositionError} */ { code }) =>
      reject(
        new Error(
          code === PERMISSION_DENIED
            ? "Allow this site to use your location, then try again."
            : "Your device could not find its location. Try again in the open air.",
        ),
      );
    navigator.geolocation.getCurrentPosition(({ coords }) => resolve(coords), fail, {
      enableHighAccuracy: true,
      timeout: 20_000,
    });
  });

/** Whether the visitor has already allowed it, so that asking would show no question. */
export const mayLocate = async () =>
  (await navigator.permissions?.query({ name: "geolocation" }).catch(() => null))?.state ===
  "granted";

/**
 * Gives a function that takes a fresh fix. From then on `moved` hears of every step.
 * @type {(moved: (fix: GeolocationCoordinates) => void, signal: AbortSignal) => () => Promise<GeolocationCoordinates>}
 */
export function locator(moved, signal) {
  let watch = 0;
  const stop = () => navigator.geolocation?.clearWatch(watch);
  signal.addEventListener("abort", stop);
  return async () => {
    // While a watch runs, Chromium has no fresh fix for a walker who stands still.
    stop();
    const fix = await whereAmI();
    stop();
    if (!signal.aborted)
      watch = navigator.geolocation.watchPosition(({ coords }) => moved(coords), null, {
        enableHighAccuracy: true,
      });
    moved(fix);
    return fix;
  };
}

/** Each place is a longitude and a latitude. @type {(a: Point, b: Point) => number} */
export function metresBetween(a, b) {
  const [lonA, latA, lonB, latB] = [...a, ...b].map((degrees) => (degrees * Math.PI) / 180);
  const haversine =
    Math.sin((latB - latA) / 2) ** 2 +
    Math.cos(latA) * Math.cos(latB) * Math.sin((lonB - lonA) / 2) ** 2;
  return 2 * EARTH_RADIUS_M * Math.asin(Math.sqrt(haversine));
}
