// Files that the reader picks, drops or pastes. They go to a worker in this page, and nowhere else.

import { hooks } from "./hooks.js";

export const toFileEntries = (files) => [...files].map((file) => [file.webkitRelativePath || file.name, file]);

async function listFiles(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))]];
  const [reader, entries] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return entries;
    entries.push(...(await Promise.all(batch.map(listFiles))).flat());
  }
}

function listDroppedFiles({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.some((entry) => entry.isDirectory)
    ? Promise.all(entries.map(listFiles)).then((lists) => lists.flat())
    : toFileEntries(files);
}

export function connectFiles() {
  document.addEventListener("change", ({ target: input }) => {
    if (!input.dataset.input) return;
    if (input.files.length) hooks.files[input.dataset.input](toFileEntries(input.files), input);
    input.value = ""; // so that the same file can be picked again
  });
  for (const control of document.querySelectorAll("[data-drop]")) {
    const zone = control.closest("figure, section");
    zone.addEventListener("dragover", (event) => {
      event.preventDefault();
      zone.classList.add("dropping");
    });
    zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
    zone.addEventListener("drop", (event) => {
      zone.classList.remove("dropping");
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      hooks.files[control.dataset.drop](listDroppedFiles(event.dataTransfer), control);
    });
  }
}
