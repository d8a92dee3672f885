// Usage: node run.mjs PYODIDE_MJS WORK_FOLDER. Turns WORK_FOLDER/source into WORK_FOLDER/packs.
// WORK_FOLDER also holds the modules that the build shares with the browser.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const [pyodidePath, work] = process.argv.slice(2);
const pyodideURL = pathToFileURL(pyodidePath);
const indexURL = dirname(pyodidePath); // the default is parsed from a stack trace, which fails on parentheses
const { loadPyodide } = await import(pyodideURL);
const { default: createModule } = await import(new URL("pyodide.asm.mjs", pyodideURL));
const { capture, link, withStep } = await import(pathToFileURL(`${work}/snapshot.mjs`));
const { noteSlots } = await import(pathToFileURL(`${work}/function-table.mjs`));

/** Returns the modules that start-up needs. */
async function compile() {
  const pyodide = await loadPyodide({ indexURL, env: { PYTHONNODEBUGRANGES: "1", PYTHONDONTWRITEBYTECODE: "1" } });
  pyodide.mountNodeFS("/build", work);
  pyodide.mountNodeFS("/packer", fileURLToPath(new URL(".", import.meta.url)));
  pyodide.runPython("import sys; sys.path += ['/packer', '/build/source']");
  const stages = await pyodide.pyimport("trace_imports").modules_by_stage();
  return JSON.parse(pyodide.pyimport("pack").write_packs(stages));
}

async function takeSnapshot({ modules, libraries }) {
  let linked;
  const slots = [];
  const stopNoting = noteSlots(slots);
  const createPyodideModule = withStep(createModule, async (module) => {
    module.FS.writeFile("/start.zip", readFileSync(`${work}/packs/start.pack`));
    const binaries = libraries.map((name) => readFileSync(`${work}/packs/${name}.pack`));
    linked = await link(module, libraries, binaries);
    stopNoting();
    // Python copies a library's file into memory, though it is linked already. An empty one will do.
    for (const name of libraries) module.FS.writeFile(`/lib/${name}.so`, "\0");
  });
  writeFileSync(`${work}/empty`, "");
  const pyodide = await loadPyodide({
    indexURL,
    createPyodideModule,
    stdLibURL: `${work}/empty`,
    env: { PYTHONPATH: "/start.zip", PYTHONHASHSEED: "0" },
    _sysExecutable: "python",
    _makeSnapshot: true,
  });
  pyodide.runPython(
    `__import__("flagpca.browser.runtime.packs").browser.runtime.packs.preload(${JSON.stringify(modules)})`,
  );

  const module = pyodide._module;
  const snapshot = pyodide.makeMemorySnapshot();
  const [header, end] = [[...snapshot.subarray(0, snapshot.length - module.HEAPU8.length)], module._sbrk(0)];
  const about = { libraries, slots, checksum: linked.checksum, functions: module.wasmTable.length, end, header };
  writeFileSync(`${work}/packs/snapshot.pack`, capture(module, end, linked));
  writeFileSync(`${work}/packs/about-snapshot.js`, `export default ${JSON.stringify(about)};`);
}

try {
  await takeSnapshot(await compile());
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
