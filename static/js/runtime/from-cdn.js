// The interpreter of a plain checkout: Pyodide as its makers publish it.

import "./for-python.js";
import "./ipad.js";
import "./no-storage.js";
import { orFailure } from "./watch.js";

export const version = "314.0.4";
const indexURL = `https://cdn.jsdelivr.net/pyodide/v${version}/full/`;

export async function loadPyodide(options) {
  const pyodide = await import(`${indexURL}pyodide.mjs`);
  return orFailure(pyodide.loadPyodide({ ...options, indexURL }));
}
