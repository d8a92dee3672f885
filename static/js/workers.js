// Has PyScript start a worker, and opens a port to it.

import "./runtime/no-storage.js"; // before PyScript
import { resolveUrl, hasServiceWorker, createLoadError, site } from "./site.js";

/** An embed that shares another's worker never needs PyScript. */
async function loadPyScript() {
  const pyscript = await import("pyscript");
  // Any sooner than this, and the worker lacks the pyscript module.
  return new Promise((resolve, reject) => {
    customElements.whenDefined("py-script").then(() => resolve(pyscript));
    setTimeout(reject, 20_000, new Error("PyScript did not finish loading"));
  });
}

// PyScript would wait for ever if its own download of main.py failed, so the page carries a copy.
const mainScriptUrl = URL.createObjectURL(new Blob([site.main]));

let lastCreation;

/** PyScript's hook cannot tell which call a worker belongs to, so workers are created one after another. */
async function createWorker(onCreated) {
  let ready;
  lastCreation = Promise.all([loadPyScript(), lastCreation]).then(([{ hooks, PyWorker }]) => {
    const config = site.config ? resolveUrl(site.config) : {};
    ready = PyWorker(mainScriptUrl, { config, version: resolveUrl(site.interpreter) });
    return new Promise((resolve) => {
      hooks.main.onWorker.add(function once(_, worker) {
        hooks.main.onWorker.delete(once);
        resolve(onCreated(worker));
      });
    });
  });
  await lastCreation;
  return ready;
}

let firstFlags = location.search ? [] : (site.firstFlags ?? []).map(resolveUrl); // a link may name others

/** A built site has packs, which this worker unpacks while PyScript starts its own. */
function startUnpacker() {
  const unpacker = new Worker(resolveUrl(site.unpacker), { type: "module" });
  unpacker.postMessage({ packs: site.packs, flags: firstFlags, hasServiceWorker: hasServiceWorker() });
  firstFlags = [];
  return unpacker;
}

export async function startWorker() {
  const [unpacker, isCached] = [site.unpacker && startUnpacker(), hasServiceWorker()];
  const forwardPorts = ({ data, ports }) => data?.unpacker && unpacker.postMessage(null, ports);
  const starting = new Promise((resolve, reject) => {
    const fail = (event) => reject(event.message ? new Error(event.message) : createLoadError("Python"));
    unpacker?.addEventListener("error", fail);
    createWorker((worker) => {
      worker.addEventListener("error", fail);
      worker.addEventListener("message", forwardPorts);
    })
      .then(resolve)
      .catch((error) => reject(error instanceof TypeError ? createLoadError("Python", error) : error)); // as a failed import is
  });
  // Chromium keeps optimised code for the next visit only while the worker that compiled it is alive.
  return starting.finally(() => setTimeout(() => unpacker?.terminate(), isCached ? 30_000 : 0));
}

/** Unlike PyScript's `sync`, a port hands images over without copying. */
export function connectWorker(worker) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ site: JSON.stringify(site) }, [port2]);
  return { worker, port: port1 };
}
