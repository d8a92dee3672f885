// @ts-check
// The reader's answers, edited cells and drawing, stored on this device. docs/reference.md has the format.
// localStorage is the only copy, shared by all tabs. This module holds just the changes that it could not write.

import { resolveUrl } from "./site.js";
import { announce } from "./status.js";

/** @typedef {Record<string, Record<string, any>>} Work Entries by kind, and then by id. */
/** @typedef {{kind: string, id: string, element: HTMLElement, onChange: (value: any) => void, json?: string}} Watcher */

const VERSION = 2;
const KEY = `flagpca work ${new URL(resolveUrl("./")).pathname}`; // other lessons may share this host
const KINDS = ["answers", "figures", "cells", "drawings", "version_1_answers", "version_1_cells"];
const ADVICE = "Download or copy your work before you leave this page.";

/** @type {Watcher[]} */
const watchers = [];
/** @type {Work} An entry of `undefined` is a deletion. */
let unsaved = {};
let failureReason = "";
/** @type {(() => void) | undefined} */
let onNewWork;

function readText() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null; // storage is denied, which the first write reports
  }
}

/** @type {{text: string | null, value: any}} Every question and cell reads the work at start-up. */
let parseCache = { text: null, value: null };

/** Returns the stored work in the current format, or null if a later release wrote it. @returns {Work | null} */
function parseWork(text = readText()) {
  try {
    if (text !== parseCache.text) parseCache = { text, value: JSON.parse(text ?? "null") };
  } catch {
    return {};
  }
  const stored = parseCache.value;
  if (stored?.version > VERSION) return null;
  // Version 1 has indexes for ids. Only a page that has the question or the cell can convert them, with `moveEntry`.
  if (stored?.version === 1)
    return { version_1_answers: stored.answers, version_1_cells: stored.cells, drawings: stored.drawings };
  return stored?.version === VERSION ? stored : {};
}

/** Later `layers` override earlier ones. @param {(Work | null)[]} layers @returns {Work} */
function mergeWork(...layers) {
  /** @param {string} kind */
  const mergeKind = (kind) =>
    Object.entries(Object.assign({}, ...layers.map((layer) => layer?.[kind]))).filter(([, value]) => value != null);
  return Object.fromEntries(KINDS.map((kind) => [kind, Object.fromEntries(mergeKind(kind))]));
}

const readWork = () => mergeWork(parseWork(), unsaved);

/** Writes `changes` over the stored work, and returns the reason for a failure or "". @param {Work} changes */
function writeChanges(changes) {
  const stored = parseWork();
  if (!stored) return "a newer version of this lesson has saved work here";
  const kinds = Object.entries(mergeWork(stored, changes)).filter(([, entries]) => Object.keys(entries).length);
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...Object.fromEntries(kinds) }));
    return "";
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    return `this browser’s storage is ${isFull ? "full" : "blocked"}`;
  }
}

/** Figures are by far the largest entries, so the others are retried without them. */
function flushChanges() {
  const reason = writeChanges(unsaved);
  if (!reason) unsaved = {};
  else if (unsaved.figures && !writeChanges({ ...unsaved, figures: {} })) unsaved = { figures: unsaved.figures };
  if (reason && !failureReason) announce(`Not saved: ${reason}. ${ADVICE}`);
  failureReason = reason;
  markUnsavedElements();
}

function markUnsavedElements() {
  for (const { kind, id, element } of watchers) {
    const isFigureUnsaved = kind === "answers" && unsaved.figures?.[id];
    const subject = unsaved[kind]?.[id] !== undefined ? "Not saved" : isFigureUnsaved && "The figure is not saved";
    if (subject) element.dataset.unsaved = `${subject}: ${failureReason}. ${ADVICE}`;
    else delete element.dataset.unsaved;
  }
}

/** Calls each watcher whose entry has changed or, with `isForced`, every watcher. */
export function notifyWatchers(isForced = false) {
  const work = readWork();
  for (const watcher of watchers) {
    const value = work[watcher.kind][watcher.id];
    if (!isForced && JSON.stringify(value) === watcher.json) continue;
    watcher.json = JSON.stringify(value);
    watcher.onChange(value);
  }
  markUnsavedElements();
}

/** @param {string} kind */
export const getEntries = (kind) => readWork()[kind];

/** @param {string} kind @param {string} id @param {unknown} value */
function stageEntry(kind, id, value) {
  unsaved[kind] = { ...unsaved[kind], [id]: value };
  for (const watcher of watchers) if (watcher.kind === kind && watcher.id === id) watcher.json = JSON.stringify(value);
}

/** Without `value`, the entry is deleted. @param {string} kind @param {string} id @param {unknown} [value] */
export function saveEntry(kind, id, value) {
  if (value === undefined && getEntries(kind)[id] === undefined) return;
  stageEntry(kind, id, value);
  flushChanges();
  onNewWork?.();
}

/**
 * Moves an entry to another kind and id in one write, unless that would replace an entry.
 * @param {[string, string]} source @param {[string, string]} target @param {(value: any) => unknown} convert
 */
export function moveEntry([sourceKind, sourceId], [kind, id], convert = (value) => value) {
  const work = readWork();
  if (!Object.hasOwn(work[sourceKind], sourceId) || Object.hasOwn(work[kind], id)) return;
  stageEntry(kind, id, convert(work[sourceKind][sourceId]));
  stageEntry(sourceKind, sourceId, undefined);
  flushChanges();
}

/**
 * Calls `onChange` with the entry if it exists, and whenever another tab, Forget or Undo changes it.
 * @param {string} kind @param {string} id
 * @param {HTMLElement} element Gets `data-unsaved` while the entry cannot be written.
 * @param {(value: any) => void} onChange
 */
export function watchEntry(kind, id, element, onChange) {
  const value = getEntries(kind)[id];
  watchers.push({ kind, id, element, onChange, json: JSON.stringify(value) });
  if (value !== undefined) onChange(value);
  markUnsavedElements();
}

/**
 * Deletes the work of all tabs. Returns a function that restores each entry that has not been saved again since.
 * @param {() => void} onSave Called when this tab saves new work.
 */
export function forgetWork(onSave) {
  const [text, forgotten] = [readText(), readWork()];
  onNewWork = onSave;
  unsaved = {};
  if (text !== null) localStorage.removeItem(KEY);
  notifyWatchers(true);
  return () => {
    if (text !== null && !parseWork(text)) localStorage.setItem(KEY, text);
    unsaved = mergeWork(forgotten, readWork());
    flushChanges();
    notifyWatchers();
  };
}

addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (key !== KEY && key !== null) return;
  if (newValue === null) unsaved = {};
  // What another tab has just saved is newer than this tab's unsaved change of the same entry.
  const [before, after] = [oldValue, newValue].map((text) => mergeWork(parseWork(text)));
  for (const [kind, entries] of Object.entries(unsaved))
    for (const id of Object.keys(entries))
      if (JSON.stringify(before[kind][id]) !== JSON.stringify(after[kind][id])) delete entries[id];
  notifyWatchers(newValue === null);
});
addEventListener("pageshow", () => notifyWatchers()); // a page in the back/forward cache gets no storage events
