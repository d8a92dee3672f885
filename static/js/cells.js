// Code cells. They run in a worker of their own, on copies of the lesson's data.

import { waitForPendingData } from "./hooks.js";
import { getVariables, prepareOnIntent, withProgress } from "./jobs.js";
import { markOutdated } from "./outdated.js";
import { PythonWorker } from "./python.js";
import { findPartName } from "./view.js";
import { getEntries, moveEntry, saveEntry, watchEntry } from "./work.js";

export const cellWorker = new PythonWorker();

/** Resolves to what the code printed, its output as HTML, and any error. */
export async function runCode(code, progress = () => {}, request = {}, onOutdated = null) {
  const variables = waitForPendingData().then(() => getVariables({ code, ...request }, onOutdated));
  return (await cellWorker.runJob({ type: "cell", code }, [variables], progress)).message;
}

const createTextBlock = (textContent) => Object.assign(document.createElement("pre"), { textContent });

export const getCellId = (cell) => cell.dataset.cellId ?? cell.dataset.cell;

/** Moves saved code to its cell after its starter code or context changed. See site/markdown/identities.py. */
function relinkSavedCode(cell) {
  const cellId = getCellId(cell);
  moveEntry(["version_1_cells", cell.dataset.cell], ["cells", cellId]);
  if (!cell.dataset.cellId) return;
  const pageIds = [...document.querySelectorAll("[data-cell-id]")].map(getCellId);
  for (const savedId of Object.keys(getEntries("cells")).filter((id) => !pageIds.includes(id))) {
    const [chapter, codeHash, contextHash] = savedId.split(":");
    const candidates = pageIds.filter((id) => id.startsWith(`${chapter}:`));
    const matches = [
      candidates.filter((id) => id.includes(`:${codeHash}:`)),
      candidates.filter((id) => id.endsWith(`:${contextHash}`)),
    ].find((ids) => ids.length === 1);
    if (matches?.[0] === cellId) moveEntry(["cells", savedId], ["cells", cellId]);
  }
}

export function connectCell(cell) {
  const editor = cell.querySelector("textarea");
  cell.append(document.getElementById("cell-tools").content.cloneNode(true));
  const [run, stop, reset] = cell.querySelectorAll("button");
  const output = cell.querySelector(".output");
  const saveCode = () =>
    saveEntry("cells", getCellId(cell), editor.value === editor.defaultValue ? undefined : editor.value);
  let lastRun = null;

  function updateOutdatedMark() {
    delete output.dataset.outdated;
    if (lastRun?.hasOtherSettings) markOutdated(output, "Run it again.");
    else if (lastRun && lastRun.code !== editor.value) markOutdated(output, "Run it again.", "The code has");
  }

  function replaceCode(code = editor.defaultValue) {
    stop.click();
    stop.disabled = true;
    editor.value = code;
    output.replaceChildren();
    lastRun = null;
  }

  run.addEventListener("click", async () => {
    if (!stop.disabled) return;
    stop.disabled = false;
    const partialOutput = createTextBlock("");
    output.replaceChildren();
    const thisRun = { code: editor.value, hasOtherSettings: false };
    lastRun = thisRun;
    updateOutdatedMark();
    const result = await withProgress(run.parentElement, (progress) => {
      function handleProgress(status, [bytes]) {
        progress(status);
        if (!bytes) return;
        partialOutput.insertAdjacentHTML("beforeend", new TextDecoder().decode(bytes)); // Python has escaped it
        output.append(partialOutput);
      }
      return runCode(
        thisRun.code,
        handleProgress,
        { part: findPartName(cell), watch: `cell-${cell.dataset.cell}` },
        () => {
          thisRun.hasOtherSettings = true;
          updateOutdatedMark();
        },
      );
    });
    if (result) output.innerHTML = result.html || "<pre>Done, with nothing to show.</pre>";
    else if (!stop.disabled) output.append(createTextBlock("Stopped."));
    if (document.activeElement === stop) run.focus();
    stop.disabled = true;
  });
  stop.addEventListener("click", () => cellWorker.stop());
  reset.addEventListener("click", () => {
    replaceCode();
    saveCode();
  });
  relinkSavedCode(cell);
  watchEntry("cells", getCellId(cell), cell, replaceCode);
  editor.addEventListener("input", () => {
    saveCode();
    updateOutdatedMark();
  });
  editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run.click();
  });
  prepareOnIntent(cell, cellWorker, "prepare-code", ["toggle"]);
}
