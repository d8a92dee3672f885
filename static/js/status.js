// The page's state and its one alert.

import { isOutdated, site } from "./site.js";

const root = document.documentElement;
const panel = document.querySelector(".alert");
const text = panel.querySelector("[role=alert]");
const reload = Object.assign(document.createElement("button"), { textContent: "Reload", hidden: true });

let warning = "";
let warningSource;
let lessonState = "loading";
let jobCount = 0;

export function setState(state = lessonState) {
  lessonState = state;
  const displayedState = state === "ready" && jobCount ? "busy" : state;
  if (root.dataset.state !== displayedState) root.dataset.state = displayedState;
}

/** Keeps the page busy until `task` has finished. */
export async function whileBusy(task) {
  jobCount++;
  setState();
  try {
    return await task();
  } finally {
    jobCount--;
    setState();
  }
}

/** Shows `message` in the alert. `source` identifies the operation that failed, for `clearWarning`. */
export function warn(message, source) {
  warningSource = source;
  if (panel.hidden && !message) return;
  panel.hidden = !message;
  if (message === warning) return;
  text.textContent = warning = message;
  reload.hidden = true;
  if (message && site.serviceWorker) offerReloadIfOutdated(message);
}

/** Hides the alert if it reports a failure of `source`. Call it when that operation is retried. */
export function clearWarning(source) {
  if (source === warningSource) warn("");
}

/** Anything in a built site may fail because a deployment has removed its files. */
async function offerReloadIfOutdated(message) {
  if (!(await isOutdated()) || message !== warning) return;
  text.textContent = `${message} The lesson has been updated since you opened it. Reloading keeps your settings.`;
  reload.hidden = lessonState === "failed"; // "Try again" is there already
}

export function announce(message) {
  document.getElementById("announcer").textContent = message;
}

/** Returns the message of `error` or, for a Python traceback, its last line without the class name. */
export const describeError = (error) =>
  `${error.message ?? error}`
    .trim()
    .split("\n")
    .at(-1)
    .replace(/^\w+Error: /, "");

text.after(reload);
reload.addEventListener("click", () => location.reload());
panel.querySelector("[data-dismiss]").addEventListener("click", () => warn(""));
