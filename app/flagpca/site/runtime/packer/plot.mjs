// Usage: node plot.mjs PYODIDE_MJS FOLDER. Plots with the libraries in FOLDER, and leaves x.pyc beside each x.py used.

import { dirname } from "node:path";
import { pathToFileURL } from "node:url";

const [pyodidePath, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(pyodidePath));
const indexURL = dirname(pyodidePath); // the default is parsed from a stack trace, which fails on parentheses
const pyodide = await loadPyodide({ indexURL, env: { MPLBACKEND: "agg", PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/libraries", folder);

try {
  pyodide.runPython(`
    import io, pathlib, sys
    sys.path.append("/libraries")
    sys.dont_write_bytecode = False

    import matplotlib.patheffects
    import matplotlib.pyplot as plt

    plt.rc("pdf", fonttype=42)
    plt.imshow([[0, 1]])
    for kind in ("pdf", "svg", "png"):
        plt.savefig(io.BytesIO(), format=kind)

    for cached in list(pathlib.Path("/libraries").rglob("__pycache__/*.pyc")):
        code = cached.read_bytes()
        undated = code[:4] + bytes(12) + code[16:]
        cached.parent.with_name(cached.name.partition(".")[0] + ".pyc").write_bytes(undated)
  `);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
