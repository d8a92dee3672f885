// The page's side of the service worker, and the offer to keep everything offline.

import { withProgress } from "./jobs.js";
import { resolveUrl, hasServiceWorker, site } from "./site.js";

const workers = window.origin !== "null" && site.serviceWorker && navigator.serviceWorker;
const offer = Object.assign(document.createElement("span"), { className: "offline" });
const sumSizes = (files) => files.reduce((sum, [, size]) => sum + size, 0);
const formatMegabytes = (bytes) => `${Math.ceil(bytes / 1e6)} MB`;

async function callServiceWorker(...message) {
  const { port1, port2 } = new MessageChannel();
  (await workers.ready).active.postMessage(message, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data: { value, error } }) => (error ? reject(error) : resolve(value));
  });
}

async function keepExtras(progress) {
  navigator.storage?.persist?.(); // or the browser may clear them when it wants the room
  const missing = await callServiceWorker("missingExtras");
  for (const [index, [name]] of missing.entries()) {
    const share = sumSizes(missing.slice(0, index)) / sumSizes(missing);
    progress({ text: `Keeping file ${index + 1} of ${missing.length}`, share });
    await callServiceWorker("keep", name).catch((cause) => {
      throw new Error("Not everything could be kept. Check the connection and the free space, and try again.", {
        cause,
      });
    });
  }
}

async function showOffer() {
  const missing = await callServiceWorker("missingExtras");
  if (!missing.length) return offer.replaceChildren("Everything is kept offline.");
  const button = document.createElement("button");
  button.textContent = `Keep everything offline (${formatMegabytes(sumSizes(missing))})`;
  button.addEventListener("click", async () => {
    button.disabled = true;
    await withProgress(offer.closest(".status"), keepExtras);
    await showOffer();
  });
  offer.replaceChildren(button);
}

const refreshCacheState = () => Promise.all([showOffer(), callServiceWorker("dropUnusedVersions")]).catch(console.info);

export async function keepForOfflineUse() {
  if (!workers) return;
  await new Promise((resolve) => setTimeout(resolve, 1500)); // the first figures come first
  document.querySelector(".status .when-ready").append(" ", offer);
  workers.addEventListener("controllerchange", refreshCacheState);
  if (hasServiceWorker()) refreshCacheState();
  await workers.register(site.serviceWorker);
}

// The service worker asks which version this tab needs.
if (workers) workers.onmessage = ({ ports: [port] }) => port.postMessage(`${resolveUrl(site.folder)}#${site.notebook}`);
