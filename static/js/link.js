// @ts-check
// Keeps the settings in the address bar, with the name of any figure that is being presented.

import { hooks } from "./hooks.js";

const PRESENT_PARAMETER = /(^|&)present(=[^&]*)?(?=&|$)/;
const WRITE_DELAY_MS = 150; // Safari limits the rate of history updates

/** Returns the query string of the address, without `present`. */
export const readLinkSettings = () => location.search.slice(1).replace(PRESENT_PARAMETER, "").replace(/^&/, "");

/** @type {number | undefined} */
let writeTimer;
/** The last argument of `writeLinkSettings`, which may not be in the address yet. @type {string | undefined} */
let requestedSettings;
let writtenSettings = readLinkSettings();
let presentedFigure = new URLSearchParams(location.search).get("present") ?? undefined;

/** @param {"pushState" | "replaceState"} method @param {string} settings */
function writeHistory(method, settings) {
  const present = presentedFigure !== undefined && `present=${encodeURIComponent(presentedFigure)}`;
  const query = [settings, present].filter(Boolean).join("&");
  history[method](null, "", `${location.pathname}${query && `?${query}`}${location.hash}`);
  writtenSettings = readLinkSettings();
}

/** Returns whether two queries differ in any of `hooks.historySettings`. @param {string} first @param {string} second */
function isNavigation(first, second) {
  return hooks.historySettings.some(
    (name) => new URLSearchParams(first).get(name) !== new URLSearchParams(second).get(name),
  );
}

/**
 * Writes `settings` to the address. A change of one of `hooks.historySettings` adds a history entry if `canAddEntry`.
 * @param {string} settings @param {boolean} canAddEntry
 */
export function writeLinkSettings(settings, canAddEntry) {
  if (settings === requestedSettings) return;
  const previousSettings = requestedSettings ?? readLinkSettings();
  requestedSettings = settings;
  clearTimeout(writeTimer);
  if (settings === readLinkSettings()) return;
  if (canAddEntry && window === top && isNavigation(previousSettings, settings)) {
    writeHistory("replaceState", previousSettings); // its delayed write may have been cancelled above
    writeHistory("pushState", settings);
  } else writeTimer = setTimeout(writeHistory, WRITE_DELAY_MS, "replaceState", settings);
}

/** @param {string} [figure] */
export function writePresentedFigure(figure) {
  presentedFigure = figure;
  writeHistory("replaceState", requestedSettings ?? readLinkSettings());
}

/** @param {() => void} onChange Called when Back or Forward leads to other settings. */
export function watchLink(onChange) {
  addEventListener("popstate", () => {
    if (readLinkSettings() === writtenSettings) return; // only the fragment changed
    clearTimeout(writeTimer);
    // An entry that a fragment link left behind lacks the settings made since, which must not be undone.
    if (!isNavigation(location.search, writtenSettings))
      return writeHistory("replaceState", requestedSettings ?? writtenSettings);
    writtenSettings = readLinkSettings();
    requestedSettings = undefined;
    onChange();
  });
}
