// @ts-check
// Creates uploads, and runs jobs on them. An upload is an immutable set of files with their initial recipe.

/** @import { FileEntries } from "../hooks.js" */
/** @import { UploadFields } from "../protocol.js" */
/** @import { PythonWorker } from "../python.js" */

import { download, site } from "../site.js";

/** @typedef {UploadFields & {files: Blob[]}} Upload */

const MAX_COPIED_BYTES = 100e6;
let lastId = 0;

/** @param {Partial<Upload>} fields @returns {Upload} */
export function createUpload(fields = {}) {
  const defaults = { paths: [], files: [], example: "", hasOwnFiles: false, preset: "", options: "" };
  return { ...defaults, id: ++lastId, firstId: lastId, ...fields };
}

/** @param {Blob[]} files */
export const sumSizes = (files) => files.reduce((total, { size }) => total + size, 0);

/** Copies `files` to memory unless they are too large, since a file on disk may be edited. @param {File[]} files */
function copyFiles(files) {
  if (sumSizes(files) > MAX_COPIED_BYTES) return files;
  return Promise.all(files.map(async (file) => new Blob([await file.arrayBuffer()])));
}

/**
 * Resolves to a copy of `upload` that also has `entries`, with `directory` before their paths.
 * @param {Upload} upload @param {FileEntries | Promise<FileEntries>} entries
 */
export async function withFiles(upload, entries, directory = "") {
  const added = await entries;
  const paths = [...upload.paths, ...added.map(([path]) => directory + path)];
  const files = [...upload.files, ...(await copyFiles(added.map(([, file]) => file)))];
  return { ...upload, id: ++lastId, paths, files, hasOwnFiles: true };
}

/** @param {Upload} upload @param {string} directory */
export function withoutDirectory(upload, directory) {
  /** @param {unknown} _ @param {number} index */
  const isKept = (_, index) => !upload.paths[index].startsWith(directory);
  return { ...upload, id: ++lastId, paths: upload.paths.filter(isKept), files: upload.files.filter(isKept) };
}

/** @param {string} example @param {{options?: string, standardize?: boolean}} recipe */
export async function fetchExampleUpload(example, recipe = {}) {
  if (example === "genotypes") return createUpload({ example, ...recipe });
  if (!Object.hasOwn(site.examples ?? {}, example)) throw new Error(`There is no example called “${example}”.`);
  const { url, file, about, preset } = site.examples[example];
  const files = [await download(url, "The example")];
  return createUpload({ example, about, preset, paths: [file], files, ...recipe });
}

/**
 * Resolves to the result of parallel analysis, or to a falsy value once `isNeeded` returns false. Each job is short,
 * so that other jobs can run in between.
 * @param {PythonWorker} worker @param {Upload} upload @param {() => boolean} isNeeded
 */
export async function runParallelAnalysis(worker, { files, ...fields }, isNeeded) {
  while (isNeeded()) {
    const { message: noise } = await worker.runJob({ type: "shuffle", ...fields }, files);
    if (noise) return isNeeded() && noise;
  }
}
