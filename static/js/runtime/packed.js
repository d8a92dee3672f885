// The interpreter of a built site: Pyodide restored from a snapshot or, failing that, started from bytecode.

import "./ipad.js";
import "./no-storage.js";
import about from "../../../python/about-snapshot.js";
import createModule from "../../../python/pyodide.asm.js";
import * as stock from "../../../python/pyodide.js";
import { fetchedAhead } from "./for-python.js";
import { fillSlots } from "./function-table.js";
import { link, restore, withStep } from "./snapshot.js";
import { orFailure } from "./watch.js";

export const { version } = stock;
const indexURL = new URL("../../../python/", import.meta.url).href;

const unpacker = new MessageChannel();
postMessage({ unpacker: true }, [unpacker.port2]); // the page passes it on to unpacker.js
unpacker.port1.start();

function ask(name) {
  unpacker.port1.postMessage(name);
  return new Promise((resolve, reject) => {
    unpacker.port1.addEventListener("message", ({ data }) => {
      if (data.name !== name) return;
      if (data.error) reject(new Error(data.error));
      else resolve(data.part);
    });
    unpacker.port1.addEventListener("messageerror", () => reject(new Error(`${name} was lost between two workers`)));
  });
}

/** Pyodide would fetch and compile its WebAssembly itself. Until the result is called, it is given `module`. */
function lend(module) {
  const [{ fetch }, { instantiateStreaming }] = [globalThis, WebAssembly];
  globalThis.fetch = (url, options) => (`${url}`.endsWith(".wasm") ? Promise.resolve() : fetch(url, options));
  WebAssembly.instantiateStreaming = async (_, imports) => ({
    module: await module,
    instance: await WebAssembly.instantiate(await module, imports),
  });
  return () => {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  };
}

async function fromSnapshot(options) {
  const [libraries, difference] = [ask("libraries"), ask("snapshot")];
  let linked;
  const createLinked = withStep(createModule, async (module) => {
    linked = await link(module, about.libraries, await libraries);
    if (linked.checksum !== about.checksum) throw new Error("the snapshot was taken with another runtime");
  });
  async function createPyodideModule(settings) {
    const module = await createLinked(settings);
    restore(module, about.end, linked, new Uint32Array((await difference).buffer));
    module.wasmTable.grow(about.functions - module.wasmTable.length); // used only while importing
    return module;
  }
  const starting = stock.loadPyodide({ ...options, createPyodideModule, _loadSnapshot: new Uint8Array(about.header) });
  return (await Promise.all([starting, libraries, difference]))[0];
}

function fromBytecode(options) {
  const prepare = async (module) => module.FS.writeFile("/start.zip", await ask("start"), { canOwn: true });
  const createPyodideModule = withStep(createModule, prepare);
  return stock.loadPyodide({ ...options, createPyodideModule, env: { PYTHONPATH: "/start.zip" } });
}

/** PyScript would compile its own Python package now. The lesson can start without it, so it waits for an import. */
function deferPyScriptPackage(pyodide, packs) {
  const { runPython } = pyodide;
  pyodide.runPython = (code, options) =>
    code.includes("import pyscript as _pyscript") ? packs.defer_pyscript(code) : runPython(code, options);
}

export async function loadPyodide(pyscriptOptions) {
  const options = { ...pyscriptOptions, indexURL, stdLibURL: "data:," };
  const takeBack = lend(ask("pyodide"));
  const stopFilling = fillSlots(about.slots);
  const restored = orFailure(fromSnapshot(options)).finally(stopFilling);
  const pyodide = await restored.catch((error) => {
    console.info("Starting Python without its snapshot:", error.message);
    return orFailure(fromBytecode(options));
  });
  takeBack();
  for (const [url, png] of await ask("flags")) fetchedAhead.set(url, png);
  const packs = pyodide.pyimport("flagpca.browser.runtime.packs");
  packs.install(indexURL);
  deferPyScriptPackage(pyodide, packs);
  return pyodide;
}
