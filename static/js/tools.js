// The row of tools under each figure: its numbers, downloads for slides, and a snippet to embed it.

import { hooks } from "./hooks.js";
import { libraryWorker, saveFile, withProgress } from "./jobs.js";
import { lesson } from "./lesson.js";
import { onceOutdated } from "./outdated.js";
import { announce, warn } from "./status.js";
import { openTables, findPartName } from "./view.js";

const EMBED_MARGINS = 32; // of main and .credit in teaching.css, rounded up

const findPrivacyReason = (figure) => hooks.privacy.map((getReason) => getReason(figure)).find(Boolean);

function toggleNumbers(button, tools) {
  const table = tools.querySelector(".numbers");
  table.hidden = !table.hidden;
  button.setAttribute("aria-expanded", !table.hidden);
  openTables[table.hidden ? "delete" : "add"](findPartName(button));
  lesson.repaint();
}

function downloadSlide(button, tools) {
  const [part, { format }] = [findPartName(button), button.dataset];
  const exportSlide = async (progress) => {
    const scene = await lesson.getAttachment({ type: "scene", part });
    const { attachments } = await libraryWorker.runJob({ type: "slide", format }, [scene], progress);
    saveFile(`${part}.${format}`, attachments[0]);
  };
  withProgress(tools, exportSlide, () => libraryWorker.stop());
}

/** An embed starts with the figure's panels closed, and has a credit below it. */
function measureEmbedHeight(figure) {
  const credit = document.querySelector(".credit");
  const panels = [...figure.querySelectorAll(".tools > :is(div, p), .cell > :not(summary)")];
  for (const panel of panels) panel.style.display = "none";
  credit.style.display = "block";
  const height = figure.offsetHeight + credit.offsetHeight + EMBED_MARGINS;
  for (const element of [credit, ...panels]) element.style.display = "";
  return height;
}

/** Writes the snippet, and again whenever the link changes. */
function writeSnippet(figure, panel) {
  const name = figure.dataset.figure;
  panel.hidden = Boolean(findPrivacyReason(figure));
  if (panel.hidden) return;
  const [watch, written] = [`snippet-${name}`, lesson.link];
  lesson.send({ type: "link", watch }).then(({ message: { link } }) => {
    const rewrite = () => writeSnippet(figure, panel);
    if (link === written) onceOutdated(watch, rewrite);
    else rewrite();
  }, console.info);
  const query = new URLSearchParams(written);
  query.set("embed", name);
  const frame = document.createElement("iframe");
  const attributes = {
    // The fragment picks the figure out even where scripts are forbidden.
    src: `${location.origin}${location.pathname}?${`${query}`.replaceAll("%2C", ",")}#only-${name}`,
    title: (figure.querySelector("figcaption strong")?.textContent ?? name).replace(/[.,]$/, ""),
    width: "100%",
    height: measureEmbedHeight(figure),
    style: "border: 0; max-width: 860px",
    loading: "lazy",
    "data-external": 1, // or Quarto would try to inline the whole lesson
  };
  const inert = document.implementation.createHTMLDocument().adoptNode(frame);
  for (const [key, value] of Object.entries(attributes)) inert.setAttribute(key, value);
  panel.querySelector("textarea").value = inert.outerHTML;
  panel.querySelector("p").textContent = "Copy this. Paste it into the HTML of your course page.";
}

async function copySnippet(button, tools) {
  const [panel, box] = [tools.querySelector(".snippet"), tools.querySelector(".snippet textarea")];
  writeSnippet(button.closest("figure"), panel); // at once, since Safari refuses the clipboard after a wait
  if (panel.hidden) return warn(findPrivacyReason(button.closest("figure")));
  box.select();
  const copied = await navigator.clipboard?.writeText(box.value).then(
    () => true,
    () => false,
  );
  panel.querySelector("p").textContent =
    `${copied ? "Copied." : "Copy this."} Paste it into the HTML of your course page.`;
  announce(panel.querySelector("p").textContent);
}

const TOOLS = { numbers: toggleNumbers, download: downloadSlide, embed: copySnippet };

export function addTools(figure) {
  const tools = document.getElementById("figure-tools").content.firstElementChild.cloneNode(true);
  const { figure: name } = figure.dataset;
  tools.querySelector(".numbers").dataset.live = `${name}-numbers`;
  tools.querySelector(".numbers").setAttribute("aria-label", `The numbers of the ${name} figure`);
  tools.addEventListener("click", ({ target }) => TOOLS[target.dataset.tool]?.(target, tools));
  figure.querySelector("figcaption").append(tools);
}
