// Controls name a setting or an action, and Python does the rest.

import { setEditedControl } from "./display.js";
import { hooks } from "./hooks.js";
import { keepNewest, lesson } from "./lesson.js";
import { browseByKeys } from "./menus.js";
import { findPartName } from "./view.js";

const REPLACED_ON_CLICK = ":is(.chips, .matches, .neighbours) button";

function getSettingText(control) {
  if (control.type === "checkbox") return control.checked ? "1" : "0";
  if (!control.dataset.entry) return control.value;
  // Several controls share this setting, one entry each.
  const entries = [];
  for (const other of [...document.getElementsByName(control.name), control])
    entries[other.dataset.entry] = other.value;
  return entries.join(",");
}

const sendSettings = (control, texts, merge) =>
  lesson.send({ type: "set", part: findPartName(control), texts }, { merge });
const isResponse = (control) => control.closest(".response"); // to a question, which changes no setting
const isContinuous = (control) => ["range", "search", "color"].includes(control.type);

/** With `texts`, no earlier reply overwrites what the control shows now. */
function sendAction(control, name, value) {
  const texts = control.name ? { [control.name]: value } : undefined;
  lesson.send({ type: "action", part: findPartName(control), name, value, texts });
}

/** A symmetric matrix has two boxes for one entry, and Tab may reach the second before Python has answered. */
function copyToSymmetricEntry({ name, value, dataset: { entry } }) {
  for (const box of document.getElementsByName(name))
    if (box.dataset.entry === entry && box.value !== value) box.value = value;
}

function handleInput({ target }) {
  if (isResponse(target)) return;
  if (!isContinuous(target) && target.name) setEditedControl(target);
  else if (target.name) sendSettings(target, { [target.name]: getSettingText(target) }, keepNewest);
}

function handleChange({ target }) {
  if (isResponse(target)) return;
  setEditedControl(null);
  const { action, about } = target.dataset;
  if (target.dataset.entry) copyToSymmetricEntry(target);
  if (action) sendAction(target, action, (about ?? "") + getSettingText(target));
  else if (target.name && !isContinuous(target)) sendSettings(target, { [target.name]: getSettingText(target) });
}

function revealElement(element) {
  element?.closest("details")?.setAttribute("open", "");
  element?.scrollIntoView({ block: "center" });
}

function handleClick({ target }) {
  const button = target.closest("button");
  if (!button) return;
  const { set: query, action, key, job, show } = button.dataset;
  if (show) revealElement(document.getElementById(show));
  if (query) sendSettings(button, Object.fromEntries(new URLSearchParams(query)));
  else if (action) sendAction(button, action, button.value);
  else if (key) lesson.send({ type: "key", figure: findPartName(button), key });
  else if (job) hooks.jobs[job](button);
  else if (button.name) sendSettings(button, { [button.name]: button.value });
}

/** The second half of a double click would land on whatever has moved under the pointer. */
function ignoreSecondClick(event) {
  if (event.detail > 1 && event.target.closest(REPLACED_ON_CLICK)) event.stopPropagation();
}

function handleKey({ target, key, isComposing }) {
  const name = target.dataset.enter;
  if (!name || isComposing) return;
  if (key === "Enter" && target.value) {
    sendAction(target, name, target.value);
    target.value = ""; // or a second Enter would undo the first
  }
  if (key === "ArrowDown") target.parentElement.querySelector("button")?.focus();
}

export function connectControls() {
  document.addEventListener("input", handleInput);
  document.addEventListener("change", handleChange);
  document.addEventListener("focusout", () => setEditedControl(null));
  document.addEventListener("keydown", handleKey);
  document.addEventListener("click", ignoreSecondClick, { capture: true });
  document.addEventListener("click", handleClick);
  for (const menu of document.querySelectorAll("select[data-browse]")) browseByKeys(menu);
}
