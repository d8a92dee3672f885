// Connects the page to Python, and offers `window.flagpca`.

import { isEmbedded } from "./embed.js"; // first, because it decides what is on the page
import "./start.js"; // next, because Python is the longest wait
import { connectCell, runCode } from "./cells.js";
import { connectControls } from "./controls.js";
import "./chapters/index.js";
import { hooks, waitForPendingData } from "./hooks.js";
import { connectExtras } from "./extras.js";
import { connectFiles } from "./files.js";
import { lesson } from "./lesson.js";
import { readLinkSettings, watchLink } from "./link.js";
import { keepForOfflineUse } from "./offline.js";
import { connectStage } from "./pointer.js";
import { connectQuestion } from "./questions.js";
import { addTools } from "./tools.js";
import { watchView } from "./view.js";

function openLink() {
  for (const hook of hooks.onLink) hook();
  return lesson.send({ type: "open", link: readLinkSettings() });
}

window.flagpca = {
  ...window.flagpca,
  async results(name) {
    await waitForPendingData();
    return lesson.getValue({ type: "result", name });
  },
  async run(code) {
    const { printed, error } = await runCode(code);
    if (error) throw new Error(error);
    return printed;
  },
};

// Even after a failed start, since the service worker replaces damaged files.
openLink()
  .finally(() => isEmbedded || keepForOfflineUse())
  .catch(console.info);
watchLink(openLink);
watchView(() => lesson.repaint());
connectControls();
connectFiles();
for (const figure of document.querySelectorAll("[data-figure]")) addTools(figure);
for (const stage of document.querySelectorAll(".stage")) connectStage(stage);
for (const cell of document.querySelectorAll(".cell")) connectCell(cell);
for (const question of document.querySelectorAll("[data-question]")) connectQuestion(question);
for (const hook of hooks.onStart) hook();
if (!isEmbedded) connectExtras();
