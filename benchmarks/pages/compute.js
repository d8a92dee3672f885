import dgemm from "./dgemm.js";
import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide({ packages: ["numpy", "pillow", "scikit-learn"] });
pyodide.unpackArchive(await (await fetch("flagpca.zip")).arrayBuffer(), "zip");

function timeCall(callback) {
  const start = performance.now();
  callback();
  return performance.now() - start;
}

window.prepare = (code) => pyodide.runPythonAsync(code).then(() => {});
window.timePython = (code) => timeCall(() => pyodide.runPython(`${code}; None`));

/** X Xᵀ for Python's `centred`, with the matrix laid out by rows or by columns. */
window.timeDgemm = (order) => {
  const [n, d] = pyodide.runPython("centred.shape").toJs();
  const byRows = order === "row-major";
  const x = pyodide.runPython(`centred.ravel("${byRows ? "C" : "F"}")`).toJs();
  const [product, stride] = [new Float64Array(n * n), byRows ? d : n];
  return timeCall(() => dgemm(order, "no-transpose", "transpose", n, n, d, 1, x, stride, x, stride, 0, product, n));
};

document.documentElement.dataset.state = "ready";
