import { hooks } from "../hooks.js";
import { getVariables, libraryWorker, withProgress } from "../jobs.js";
import { markOutdated } from "../outdated.js";

async function repeatWithLibrary(button) {
  button.disabled = true;
  await withProgress(button.parentElement, async (progress) => {
    const table = document.querySelector("[data-live=scipy-checks]");
    table.replaceChildren();
    delete table.dataset.outdated;
    const points = await getVariables({ code: "cloud", watch: "scipy" }, () => markOutdated(table, "Repeat it."));
    const { message: html } = await libraryWorker.runJob({ type: button.dataset.job }, [points], progress);
    table.innerHTML = html;
  });
  button.disabled = false;
}

hooks.jobs.scipy = hooks.jobs.sklearn = repeatWithLibrary;
