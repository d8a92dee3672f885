// Embeds of one lesson on one page share a worker. Each has its own port to it, and so its own state.

import { resolveUrl, site } from "./site.js";
import { connectWorker, startWorker } from "./workers.js";

const lessonUrl = resolveUrl(site.folder ?? "./"); // which names its version too

function* walkFrames(parent) {
  for (let index = 0; index < parent.length; index++) yield* [parent[index], ...walkFrames(parent[index])];
}

/** The browser lets only this site's frames look at each other, so no other site can join or pose as the host. */
function findHost(frame) {
  try {
    const host = frame.flagpcaWorker;
    return host?.lessonUrl === lessonUrl && !host.isClosed && host;
  } catch {
    return false;
  }
}

const onUnload = (callback) => addEventListener("pagehide", ({ persisted }) => persisted || callback());

function becomeHost() {
  const host = { lessonUrl, worker: startWorker(), guests: new Set(), isClosed: false };
  window.flagpcaWorker = host;
  host.worker.catch(() => Object.assign(host, { isClosed: true }));
  onUnload(() => {
    host.isClosed = true;
    for (const notifyLost of host.guests) notifyLost();
  });
  return host;
}

/** A worker ends with the frame that started it. Then `onLost` is called, and this frame should join anew. */
export async function connectSharedWorker(onLost) {
  const host = [...walkFrames(top)].map(findHost).find(Boolean) ?? becomeHost();
  const notifyLost = () => setTimeout(onLost); // which never runs if the whole page is closing
  host.guests.add(notifyLost);
  onUnload(() => host.guests.delete(notifyLost));
  const { port } = connectWorker(await host.worker);
  // After a crash, a frame that joined would wait for ever.
  port.addEventListener("message", ({ data: [kind] }) => {
    host.isClosed ||= kind === "dead";
  });
  onUnload(() => port.postMessage([JSON.stringify({ type: "close" })]));
  return { port };
}
