// What the whole lesson offers: contents, presenting, printing and downloads. Most of it is loaded on the first click.

import { connectContents } from "./contents.js";
import { lesson } from "./lesson.js";
import { createLoadError } from "./site.js";
import { announce, warn } from "./status.js";
import { setPrinting } from "./view.js";
import { forgetWork } from "./work.js";

const onClick = (selector, listener) => document.querySelector(selector)?.addEventListener("click", listener);
const withScript = (loading, what, use) => loading.then(use, (error) => warn(createLoadError(what, error).message));
const present = (name) => withScript(import("./present.js"), "Presenting", (script) => script.present(name));
let undoForget;

/** The browser would not wait for the figures to be painted for paper, so they are painted first. */
async function printLesson() {
  setPrinting(true);
  await lesson.send({ type: "paint" }).catch(() => {});
  print();
  setPrinting(false);
  lesson.repaint();
}

function forgetOrUndo({ target }) {
  function setUndo(undo) {
    undoForget = undo;
    target.textContent = undo ? "Forgotten. Undo" : "Forget my work";
  }
  setUndo(undoForget ? undoForget() : forgetWork(() => setUndo()));
  announce(undoForget ? "Your work is forgotten." : "Your work is back.");
}

export function connectExtras() {
  connectContents();
  onClick("[data-print]", printLesson);
  onClick("[data-start-presenting]", () => present());
  onClick("[data-work=forget]", forgetOrUndo);
  onClick("[data-work=download]", ({ target }) =>
    withScript(import("./hand-in.js"), "The download", (script) => script.saveWork(target)),
  );
  onClick("[data-notebook]", (event) => {
    if (document.documentElement.dataset.state === "failed") return; // the link has the starting state
    event.preventDefault();
    withScript(import("./notebook.js"), "The notebook", (script) => script.saveNotebook(event.target));
  });
  const link = new URLSearchParams(location.search);
  if (link.has("present")) present(link.get("present"));
}
