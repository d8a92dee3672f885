// Tracks the visible parts of the page, so that Python paints that first and at the right size.

import { site } from "./site.js";

const layouts = site.widths.map(([minWidth, width]) => [matchMedia(`(min-width: ${minWidth}px)`), width]);
const darkThemeQuery = matchMedia("screen and (prefers-color-scheme: dark)");
const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");
const parts = [...document.querySelectorAll("[data-values], [data-panel], [data-figure]")];
const visible = new Set();
export const openTables = new Set();
let stageWidth = 0;
let printing = false;
let presented = null;
let onViewChange = () => {};
const presentedSize = new ResizeObserver(() => onViewChange());

/** A chapter stands for the parts that fill in its live values. */
const getPartNames = ({ dataset }) => (dataset.figure ?? dataset.panel ?? dataset.values).split(" ").filter(Boolean);
const collectPartNames = (elements) => [...new Set(elements.flatMap(getPartNames))];

/** The name of the figure or the panel that holds an element, if any does. */
export function findPartName(element) {
  const part = element.closest("[data-panel], [data-figure]");
  return part ? getPartNames(part)[0] : "";
}

/** A figure with settings of its own may need other flags, so it is painted only once it is seen. */
const isPaintedOnlyIfVisible = ({ dataset }) => Object.hasOwn(site.outline.own, dataset.figure ?? "");

/** @returns {import("./protocol.js").View} */
export function getView() {
  const displayed = presented ? parts.filter((part) => presented.contains(part)) : parts;
  const isVisible = (part) => (printing ? !part.closest("details:not([open])") : presented || visible.has(part));
  const width = presented?.querySelector(".stage").clientWidth || stageWidth;
  const layout = printing || presented ? layouts[1] : layouts.find(([query]) => query.matches);
  return {
    theme: darkThemeQuery.matches && !printing ? "dark" : "light",
    motion: !reducedMotionQuery.matches && !printing,
    width: layout[1],
    pixels: printing ? 1600 : Math.max(1, Math.round(width * devicePixelRatio)),
    parts: collectPartNames(displayed.filter((part) => isVisible(part) || !isPaintedOnlyIfVisible(part))),
    // Until the browser has said what is in view, the first part is the best guess.
    visible: collectPartNames(displayed.filter((part) => isVisible(part) || (!visible.size && part === parts[0]))),
    tables: [...openTables],
  };
}

export function setPrinting(isPrinting) {
  printing = isPrinting;
}

export function setPresentedFigure(figure) {
  presented = figure;
  presentedSize.disconnect();
  if (figure) presentedSize.observe(figure.querySelector(".stage"));
  onViewChange();
}

export function watchView(onChange) {
  onViewChange = onChange;
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) visible[isIntersecting ? "add" : "delete"](target);
      onChange();
    },
    { rootMargin: "120px" },
  );
  for (const part of parts) observer.observe(part);
  new ResizeObserver(([{ contentRect }]) => {
    if (stageWidth === contentRect.width) return;
    stageWidth = contentRect.width;
    onChange();
  }).observe(document.querySelector("main"));
  darkThemeQuery.addEventListener("change", onChange);
  addEventListener("resize", onChange); // also fires when the pixel density changes
}
