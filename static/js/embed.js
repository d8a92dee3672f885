// With ?embed=NAME, the inline script in index.html has hidden all but one figure. This takes the rest away.

import { watchPrepared } from "./prepared.js";
import { warn } from "./status.js";

const root = document.documentElement;
const figure = document.querySelector(`[data-figure="${CSS.escape(root.dataset.embed ?? "")}"]`);

if (figure) {
  for (const section of document.querySelectorAll("section")) if (!section.contains(figure)) section.remove();
  const section = figure.closest("section");
  section.replaceChildren(figure);
  delete section.dataset.values;
  document.querySelector("header").after(section); // the opening figure stands inside it
} else if (root.dataset.embed !== undefined) {
  warn(`There is no figure called “${root.dataset.embed}”, so this is the whole lesson.`);
  delete root.dataset.embed;
}

watchPrepared();

export const isEmbedded = Boolean(figure);
