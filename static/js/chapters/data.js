// @ts-check
// Connects the controls of the "Your data" chapter. Files are read in a separate worker, so Cancel spares the lesson.

import "./data-paste.js";
import { replaceHtml } from "../display.js";
import { hooks } from "../hooks.js";
import { prepareOnIntent, saveFile } from "../jobs.js";
import { lesson } from "../lesson.js";
import { PythonWorker } from "../python.js";
import { site } from "../site.js";
import { UploadController } from "./data-controller.js";
import { fetchExampleUpload, createUpload, withFiles } from "./data-uploads.js";

const EXAMPLE_SETTINGS = ["example", "example-options", "example-standardise"];
const { own, parts: chapterOf } = site.outline;
const preview = document.querySelector(".preview");
const allParts = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-figure], [data-panel]")]);

// The figures and panels that show the page's data.
const parts = allParts.filter(({ dataset: { figure = "", panel = "" } }) => {
  return chapterOf[figure || panel] === "data" && !own[figure];
});
const worker = new PythonWorker();
const controller = new UploadController({ worker, parts, onChange: renderPreview });

// Each figure with settings of its own has its own data. They share a worker that nothing cancels.
const sharedWorker = new PythonWorker();
const ownFigures = allParts
  .filter(({ id }) => chapterOf[own[id]?.figure] === "data")
  .map((figure) => ({
    figure,
    controller: new UploadController({ worker: sharedWorker, parts: [figure], figureId: figure.id }),
  }));

const hasOwnData = () => controller.shown.upload.hasOwnFiles;

/** @param {string} label @param {() => void} onclick */
const createButton = (label, onclick) =>
  Object.assign(document.createElement("button"), { textContent: label, onclick });

function renderPreview() {
  if (!preview) return;
  const { previewed, shown, draft } = controller;
  const buttons = [];
  if (previewed.previous) buttons.push(createButton("Undo the last change", () => controller.undoEdit("previewed")));
  if (draft && shown.preview && draft.upload.firstId !== shown.upload.firstId) {
    const label = previewed === draft ? "Back to the data on show" : `Adjust how “${draft.upload.paths[0]}” is read`;
    buttons.push(createButton(label, () => controller.toggleDraft()));
  }
  const toolbar = preview.querySelector(".history");
  const hadFocus = toolbar?.contains(document.activeElement);
  replaceHtml(preview, `${previewed.preview ?? ""}${buttons.length ? '<div class="controls history"></div>' : ""}`);
  preview.querySelector(".history")?.append(...buttons);
  if (hadFocus) buttons[0]?.focus({ preventScroll: true });
}

/**
 * Returns the example settings in `query` that start with `prefix`, without it.
 * @param {string} query @param {string} prefix
 */
function readExampleSettings(query, prefix = "") {
  const entries = [...new URLSearchParams(query)].filter(([name]) => name.startsWith(prefix));
  const renamed = entries.map(([name, value]) => [name.slice(prefix.length), value]);
  return Object.fromEntries(renamed.filter(([name]) => EXAMPLE_SETTINGS.includes(name)));
}

/** @param {(typeof ownFigures)[number]} ownFigure @param {string} query */
async function loadOwnFigure({ figure, controller }, query) {
  const { settings, figure: kind } = own[figure.id];
  await controller.loadExample(new URLSearchParams({ ...settings, ...readExampleSettings(query, `${figure.id}.`) }));
  await controller.setNoiseNeeded(kind === "data-scree");
}

/** @type {Promise<unknown>} */
let ownFiguresLoaded = Promise.resolve();

function openLink() {
  if (parts.length && !hasOwnData()) controller.loadExample(new URLSearchParams(location.search));
  const loaded = Promise.all(ownFigures.map((ownFigure) => loadOwnFigure(ownFigure, location.search)));
  ownFiguresLoaded = loaded;
  loaded.then(() => {
    const isIdle = loaded === ownFiguresLoaded && !ownFigures.some(({ controller }) => controller.isBusy);
    if (isIdle) sharedWorker.stop(); // frees its memory until the first edit
  });
}

/** Loads any example that a link in the text names. controls.js sends the link's settings. @param {string} query */
async function followTextLink(query) {
  for (const ownFigure of ownFigures)
    if (Object.keys(readExampleSettings(query, `${ownFigure.figure.id}.`)).length) loadOwnFigure(ownFigure, query);
  const settings = readExampleSettings(query);
  if (!parts.length || !Object.keys(settings).length) return;
  const { upload, link } = controller.shown;
  const defaults = "example" in settings ? {} : { example: upload.example, "example-options": link?.options ?? "" };
  await controller.loadExample(new URLSearchParams({ ...defaults, ...settings }));
  // Replacing the reader's own files resets the figures, and with them the link's other settings.
  if (upload.hasOwnFiles && !hasOwnData())
    lesson.send({ type: "set", part: "data", texts: Object.fromEntries(new URLSearchParams(query)) });
}

/** @param {UploadController} controller @param {Event} event */
async function handleClick(controller, event) {
  const button = /** @type {HTMLElement} */ (event.target);
  const { example, change, undo, download: file } = button.dataset;
  const figure = button.closest("figure");
  const anchor = figure?.querySelector(".selection") ?? undefined;
  if (change) controller.applyEdit(figure ? "shown" : "previewed", JSON.parse(change), anchor);
  if (undo !== undefined) controller.undoEdit("shown", anchor);
  if (example) controller.load(fetchExampleUpload(example));
  const bytes = file && (await controller.exportFile(file, lesson.link, button.closest(".controls") ?? button));
  if (bytes) saveFile(file, bytes);
}

/** @param {Event} event */
function handlePreviewChange(event) {
  const { type, checked, value, dataset } = /** @type {HTMLInputElement} */ (event.target);
  if ("firstColumn" in dataset) controller.showColumns(Math.max(Number.parseInt(value, 10) || 1, 1));
  if (dataset.choice)
    controller.applyEdit("previewed", [dataset.choice, type === "checkbox" ? checked : value, dataset.column ?? ""]);
}

hooks.onLink.push(openLink);
hooks.onRestart.push(() => {
  for (const { controller: ownController } of ownFigures) ownController.reset();
  controller.reset();
  openLink();
  controller.setNoiseNeeded(visibleScreePlots.size > 0);
});
hooks.pending.push(() =>
  Promise.all([controller.queue, ownFiguresLoaded, ...ownFigures.map(({ controller }) => controller.queue)]),
);
hooks.ownData.push(hasOwnData);
hooks.privacy.push(
  (figure) =>
    hasOwnData() &&
    parts.includes(figure) &&
    "Your own data never leaves this browser, so it cannot be embedded. Choose an example, or download the figure.",
);
hooks.files.dataset = hooks.files.folder = (entries) => controller.load(withFiles(createUpload(), entries));
for (const option of ["samples", "project-file"])
  hooks.files[option] = (entries) => controller.addFiles(option, entries);

preview?.addEventListener("change", handlePreviewChange);
for (const part of parts) part.addEventListener("click", (event) => handleClick(controller, event));
for (const { figure, controller } of ownFigures)
  figure.addEventListener("click", (event) => handleClick(controller, event));
document.addEventListener("click", (event) => {
  const query = /** @type {Element} */ (event.target).closest("[data-set]")?.getAttribute("data-set");
  if (query) followTextLink(query);
});
// Reaching for the chapter's controls is reason enough to get its worker ready.
for (const controls of document.querySelectorAll(".drop-zone, .examples"))
  prepareOnIntent(controls, worker, "prepare-files");

const visibleScreePlots = new Set();
const screeObserver = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) visibleScreePlots[isIntersecting ? "add" : "delete"](target);
  controller.setNoiseNeeded(visibleScreePlots.size > 0);
});
for (const part of parts) if (part.dataset.figure === "data-scree") screeObserver.observe(part);
