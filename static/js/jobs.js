// Helpers for long jobs, which run outside the lesson's worker and show their progress.

import { lesson } from "./lesson.js";
import { onceOutdated } from "./outdated.js";
import { PythonWorker } from "./python.js";
import { clearWarning, describeError, warn, whileBusy } from "./status.js";

const PROGRESS_DELAY_MS = 150; // so that a quick job does not shift the layout

/** Runs the jobs that need SciPy, scikit-learn or matplotlib, but none of the user's code. */
export const libraryWorker = new PythonWorker();

/** Resolves to the serialized variables that `request.code` uses. `onOutdated` is called once, when they change. */
export async function getVariables(request, onOutdated) {
  const variables = await lesson.getAttachment({ type: "variables", ...request });
  if (onOutdated) onceOutdated(request.watch, onOutdated);
  return variables;
}

/** Starts `worker` with a job of this `type` at the first of `events` on `element`. The real job reports any failure. */
export function prepareOnIntent(element, worker, type, events = ["pointerenter", "focusin", "dragenter", "click"]) {
  for (const event of events)
    element.addEventListener(event, () => worker.isStarted || worker.runJob({ type }).catch(() => {}));
}

/** Shows a progress bar after `anchor` while `task` runs. A failure stays in the alert until the next attempt. */
export async function withProgress(anchor, task, cancel) {
  const meter = document.getElementById("progress").content.firstElementChild.cloneNode(true);
  function onclick() {
    cancel();
    const notice = Object.assign(document.createElement("p"), { className: "cancelled note", role: "status" });
    meter.before(notice);
    notice.textContent = "Cancelled. The page shows what it did before.";
  }
  document.querySelector(".cancelled")?.remove();
  clearWarning(anchor);
  Object.assign(meter.querySelector("button"), { hidden: !cancel, onclick });
  const showTimer = setTimeout(() => anchor.after(meter), PROGRESS_DELAY_MS);
  function showProgress({ text, share }) {
    meter.querySelector("span").textContent = text;
    if (share === null) meter.querySelector("progress").removeAttribute("value");
    else meter.querySelector("progress").value = share;
  }
  try {
    return await whileBusy(() => task(showProgress));
  } catch (error) {
    if (error.name !== "AbortError") warn(describeError(error), anchor);
  } finally {
    clearTimeout(showTimer);
    meter.remove();
  }
}

export function saveFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
