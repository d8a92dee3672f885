// PyScript opens IndexedDB as it starts, and never starts if a cross-site iframe is denied it.
// The lesson stores nothing there, so PyScript is given a database that is always empty.

function succeed(result) {
  const request = {};
  queueMicrotask(() => request.onsuccess?.({ target: { result } }));
  return request;
}

const store = new Proxy({}, { get: () => () => succeed([]) });
const database = { transaction: () => ({ objectStore: () => store }), close() {} };
Object.defineProperty(globalThis, "indexedDB", { value: { open: () => succeed(database) } });
