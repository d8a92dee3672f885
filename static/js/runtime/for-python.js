// Errands that Python hands to JavaScript, mostly because awaiting each step would take longer than the step itself.

export const fetchedAhead = new Map();

const MOST_BYTES = 1_000_000; // a flag has a few thousand

function joined(chunks, size) {
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes.buffer;
}

async function download(url, signal, onProgress) {
  // The site's own files may be behind a login.
  const privacy = url.startsWith(origin) ? {} : { credentials: "omit", referrerPolicy: "no-referrer" };
  const response = await fetch(url, { ...privacy, signal });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const [reader, chunks] = [response.body.getReader(), []];
  for (let size = 0; size <= MOST_BYTES; size += chunks.at(-1).length) {
    onProgress();
    const { done, value } = await reader.read();
    if (done) return joined(chunks, size);
    chunks.push(value);
  }
  await reader.cancel();
  return new ArrayBuffer(0);
}

/**
 * Resolves to an ArrayBuffer for each address, which is empty if it failed twice. A slow link may take as long as it
 * needs: the wait ends only when no address has sent anything for `stall` milliseconds.
 */
export function fetchAll(urls, stall) {
  const giveUp = new AbortController();
  let timer;
  function keepWaiting() {
    clearTimeout(timer);
    timer = setTimeout(() => giveUp.abort(), stall);
  }
  function bytesOf(url) {
    const ahead = fetchedAhead.get(url);
    fetchedAhead.delete(url); // it is asked for again only if it was no good
    const attempt = () => download(url, giveUp.signal, keepWaiting);
    return (
      ahead ??
      attempt()
        .catch(attempt)
        .catch(() => new ArrayBuffer(0))
    );
  }
  keepWaiting();
  return Promise.all(urls.map(bytesOf)).finally(() => clearTimeout(timer));
}

/** Attachments are handed over, not copied. Only promises are awaited: progress must leave while Python is busy. */
async function postWithAttachments(port, kind, json, ...attachments) {
  try {
    const sent = attachments.some((each) => each.then) ? await Promise.all(attachments) : attachments;
    port.postMessage(
      [kind, json, ...sent],
      sent.flat().map((each) => each.buffer ?? each),
    );
  } catch (error) {
    port.postMessage(["error", JSON.stringify(error.message)]);
  }
}

const openPorts = new Set();

/** Once Python has crashed, only JavaScript can say so. */
function reportDeath() {
  for (const port of openPorts) port.postMessage(["dead", "null"]);
}

Object.assign(globalThis, { fetchAll, postWithAttachments, openPorts, reportDeath });
