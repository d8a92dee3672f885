// A short-lived worker. It downloads, unpacks and compiles what Python needs while PyScript starts its own worker.

import about from "../../../python/about-snapshot.js";
import { ZSTDDecoder } from "../../../python/zstddec.js";
import { fetchAll } from "./for-python.js";

const zstd = new ZSTDDecoder();
const parts = {};
let hashes;
let mayBeKept;

const fetchOwn = (file, options) => fetch(new URL(`../../../python/${file}`, import.meta.url), options);

async function unpack(name) {
  const downloading = fetchOwn(`${name}.pack`, { integrity: hashes[name], priority: "low" }).catch(() => {
    throw new Error(`${name}.pack could not be loaded, or is damaged`);
  });
  const [response] = await Promise.all([downloading, zstd.init()]);
  return zstd.decode(new Uint8Array(await response.arrayBuffer()));
}

/** The service worker's unpacked copy. It has none on a first visit, or just after a new deployment. */
async function kept(name) {
  const response = mayBeKept && (await fetchOwn(`${name}.unpacked`));
  if (response?.headers?.get("content-type") !== "application/wasm") throw new Error(`${name} is not kept`);
  return response;
}

const bytesOf = (name) =>
  kept(name)
    .then(async (response) => new Uint8Array(await response.arrayBuffer()))
    .catch(() => unpack(name));
const compile = (name) =>
  WebAssembly.compileStreaming(kept(name)).catch(async () => WebAssembly.compile(await unpack(name)));

function begin({ packs, flags, hasServiceWorker }) {
  [hashes, mayBeKept] = [packs, hasServiceWorker];
  parts.pyodide = compile("pyodide");
  parts.libraries = Promise.all(about.libraries.map(compile));
  parts.snapshot = bytesOf("snapshot");
  for (const part of Object.values(parts)) part.catch(() => {}); // reported when it is asked for
  parts.flags = new Map();
  for (const url of flags) fetchAll([url], 30_000).then(([png]) => png.byteLength && parts.flags.set(url, png));
}

/** Firefox may lose a compiled module that is sent on a port which has only just arrived, and has brought no request yet. */
async function answer({ data: name, target: port }) {
  try {
    const part = await (parts[name] ?? bytesOf(name));
    port.postMessage({ name, part }, part.buffer ? [part.buffer] : []);
  } catch (error) {
    port.postMessage({ name, error: error.message });
  }
}

addEventListener("message", ({ data, ports: [port] }) => {
  if (port) port.onmessage = answer;
  else begin(data);
});
