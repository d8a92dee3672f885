// Downloads the lesson as it stands, for Jupyter. It is loaded on the first click.

import { hooks, waitForPendingData } from "./hooks.js";
import { saveFile, withProgress } from "./jobs.js";
import { lesson } from "./lesson.js";
import { resolveUrl, download, site } from "./site.js";

/** Resolves to "include", "leave" or "cancel". */
function askAboutOwnData(link) {
  const question = document.getElementById("notebook-question");
  question.hidden = false;
  question.querySelector("[value=leave]").focus();
  return new Promise((resolve) => {
    question.onclick = ({ target }) => {
      if (!target.value) return;
      question.hidden = true;
      link.focus();
      resolve(target.value);
    };
  });
}

export async function saveNotebook(link) {
  const answer = hooks.ownData.some((isShown) => isShown()) ? await askAboutOwnData(link) : "leave";
  if (answer === "cancel") return;
  await withProgress(link.parentElement, async (progress) => {
    progress({ text: "Writing the notebook", share: null });
    const [template] = await Promise.all([download(site.notebook, "The notebook"), waitForPendingData()]);
    const cells = [...document.querySelectorAll(".cell")];
    const notebook = await lesson.getAttachment({
      type: "notebook",
      template: JSON.parse(await template.text()),
      edits: Object.fromEntries(cells.map((cell) => [cell.dataset.cell, cell.querySelector("textarea").value])),
      address: resolveUrl("./"),
      withOwnData: answer === "include",
    });
    saveFile("lesson.ipynb", notebook);
  });
}
