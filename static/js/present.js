// Shows one live figure at a time, filling the screen. course.css does the layout. It is loaded on demand.

import { writePresentedFigure } from "./link.js";
import { warn } from "./status.js";
import { setPresentedFigure } from "./view.js";

const STEPS = { PageDown: 1, PageUp: -1 }; // which clickers send, and no control needs
const STEPS_IF_FREE = { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1 };
const root = document.documentElement;
const bar = document.querySelector(".slide-bar");
let current = null;
let openedDetails = []; // the details elements that were opened to show the figure
let start; // the figure that the reader began at, and its offset in the window

const matchesDataKind = (figure) =>
  [undefined, root.dataset.kind].includes(figure.closest("[data-only]")?.dataset.only);
const listFigures = () => [...document.querySelectorAll("figure")].filter(matchesDataKind);

function createHeading(figure) {
  const isBefore = (heading) => heading.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING;
  const heading = [...document.querySelectorAll("h1, section :is(h2, h3)")].findLast(isBefore);
  const lead = figure.querySelector("figcaption strong")?.textContent.replace(/[.,]$/, "") ?? "";
  return [heading.textContent, Object.assign(document.createElement("small"), { textContent: ` ${lead}` })];
}

function showSlide(figure) {
  for (const element of document.querySelectorAll(".presented, .on-path"))
    element.classList.remove("presented", "on-path");
  for (const details of openedDetails.splice(0)) details.open = false;
  current = figure;
  root.toggleAttribute("data-present", Boolean(figure));
  bar.hidden = !figure;
  writePresentedFigure(figure?.id);
  setPresentedFigure(figure);
  if (!figure) return;
  figure.classList.add("presented");
  for (let parent = figure.parentElement; parent.tagName !== "BODY"; parent = parent.parentElement) {
    parent.classList.add("on-path");
    if (parent.open === false) openedDetails.push(Object.assign(parent, { open: true }));
  }
  bar.querySelector("h2").replaceChildren(...createHeading(figure));
  bar.querySelector("span").textContent = `${listFigures().indexOf(figure) + 1} / ${listFigures().length}`;
}

function moveSlide(offset) {
  showSlide(listFigures()[listFigures().indexOf(current) + offset] ?? current);
}

function stopPresenting() {
  if (!current) return;
  const figure = current;
  openedDetails = [];
  showSlide(null);
  // Otherwise the browser would skip the chapter for a frame, and scroll by a guess at its height.
  figure.closest("section")?.style.setProperty("content-visibility", "visible");
  function restoreScroll() {
    figure.scrollIntoView();
    if (figure === start?.figure) scrollBy(0, figure.getBoundingClientRect().top - start.top);
  }
  restoreScroll();
  if (document.fullscreenElement) document.exitFullscreen().then(restoreScroll);
  Object.assign(figure, { tabIndex: -1 }).focus({ preventScroll: true });
}

/** Without a name, it starts at the figure that the reader has reached. */
export function present(name) {
  const namedFigure = listFigures().find(({ id }) => id === name);
  if (name && !namedFigure) warn(`There is no figure called “${name}”, so this is the first.`);
  const findReachedFigure = () =>
    listFigures().find((figure) => figure.getBoundingClientRect().bottom > 80) ?? listFigures().at(-1);
  const figure = namedFigure ?? (name === undefined ? findReachedFigure() : listFigures()[0]);
  if (!figure) return warn("This lesson has no figures to present.");
  start = name === undefined ? { figure, top: figure.getBoundingClientRect().top } : null;
  showSlide(figure);
  if (name === undefined) root.requestFullscreen?.().catch(() => {}); // the window will do
}

function handleKey(event) {
  if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
  const isUsedByControl =
    event.target.matches("input, select, textarea, canvas") ||
    (event.key === " " && event.target.matches("button, summary"));
  const offset = STEPS[event.key] ?? (!isUsedByControl && STEPS_IF_FREE[event.key]);
  if (!offset && event.key !== "Escape") return;
  event.preventDefault();
  if (offset) moveSlide(offset);
  else stopPresenting();
}

addEventListener("keydown", handleKey, { capture: true });
document.addEventListener("fullscreenchange", () => document.fullscreenElement || stopPresenting());
for (const button of bar.querySelectorAll("button"))
  button.addEventListener("click", () =>
    button.dataset.step ? moveSlide(Number(button.dataset.step)) : stopPresenting(),
  );
