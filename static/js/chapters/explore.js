import { hooks } from "../hooks.js";
import { lesson } from "../lesson.js";
import { findPartName } from "../view.js";
import { saveEntry, watchEntry } from "../work.js";

hooks.files.picture = async (entries, control) => {
  const [[, file]] = await entries;
  lesson.send({ type: "action", part: findPartName(control), name: "picture" }, { attachments: [file] });
};

/** Python writes the drawing into a hidden slot. Only a change in that is the reader's doing. */
function keepDrawing() {
  const slot = document.querySelector("[data-live=kept-drawing]");
  if (!slot) return;
  let last = "";
  let restoring = 0;
  new MutationObserver(() => {
    if (restoring || slot.textContent === last) return;
    last = slot.textContent;
    saveEntry("drawings", "draw", last || undefined);
  }).observe(slot, { childList: true });
  async function restore(value = "") {
    [last, slot.textContent] = [value, value];
    restoring++;
    await lesson.send({ type: "action", part: "draw", name: "restore", value, isAutomatic: true }).catch(() => {});
    slot.textContent = value;
    restoring--;
  }
  watchEntry("drawings", "draw", slot.closest("figure"), restore);
  hooks.onRestart.push(() => restore(last));
}

hooks.onStart.push(keepDrawing);
