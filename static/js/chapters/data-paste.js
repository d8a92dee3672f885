// Cells or files that the reader pastes.

import { toFileEntries } from "../files.js";
import { hooks } from "../hooks.js";

const box = document.querySelector("[data-paste]");
const useFiles = (files) => hooks.files.dataset(toFileEntries(files));
const useText = (text) => useFiles([new File([text], "pasted table")]);

function handlePaste(event) {
  const { top, bottom } = box.closest("section").getBoundingClientRect();
  const isTargeted =
    event.target === box || (!event.target.matches("input, textarea") && top < innerHeight && bottom > 0);
  const [text, { files }] = [event.clipboardData.getData("text/plain"), event.clipboardData];
  // A spreadsheet copies a picture of its cells as well as their text.
  const isTable = text.trim().includes("\n") && (text.includes("\t") || !files.length);
  if (!isTargeted || !(isTable || files.length)) return;
  event.preventDefault();
  if (isTable) useText(text);
  else useFiles(files);
}

box?.addEventListener("change", () => box.value.trim() && useText(box.value));
if (box) document.addEventListener("paste", handlePaste);
