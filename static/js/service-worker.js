// Keeps the site for use offline, for a quicker start, and for tabs that outlive a deployment.
// The build puts two things before this: ZSTDDecoder, and BUILD, which site/assets/service_worker.py describes.

const { scope } = self.registration;
const ASSETS = `${scope}assets/`;
const PREFIX = `flagpca ${scope} `; // other sites on this host have other scopes
const CACHE = PREFIX + BUILD.folder;
const folder = scope + BUILD.folder;
const NOTEBOOK_URL = new URL(BUILD.notebook, folder).href;

const ownCaches = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));
const nameOf = (url) => url.slice(ASSETS.length).replace(/^[^/]*\//, "");
const find = (url) => caches.match(url, { ignoreVary: true });
const put = async (name, response) => (await caches.open(CACHE)).put(folder + name, response);

async function isIntact(name, response) {
  if (response?.status !== 200) return false;
  const digest = await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer());
  return btoa(String.fromCharCode(...new Uint8Array(digest))) === BUILD.hashes[name];
}

/** The second try goes past the browser's own cache, which may hold the damage. */
async function download(name) {
  for (const cache of ["default", "reload"]) {
    const response = await fetch(folder + name, { cache });
    if (await isIntact(name, response)) return response;
  }
  throw new Error(`${name} is missing or damaged`);
}

/** Keeps a file. The copy at `earlier` saves a download, if the file has not changed. */
async function keep(name, earlier = folder + name) {
  const copy = await find(earlier);
  if (!(await isIntact(name, copy))) return put(name, await download(name));
  // A new response, because a script's imports would follow the old one's address.
  const headers = { "content-type": copy.headers.get("content-type") };
  return put(name, new Response(await copy.blob(), { headers }));
}

/** A pack is unpacked once, here. Chromium then also keeps the machine code that it makes from the WebAssembly. */
async function keepUnpacked(pack) {
  const name = pack.replace(/pack$/, "unpacked");
  if (await find(folder + name)) return;
  const zstd = new ZSTDDecoder();
  const [response] = await Promise.all([download(pack), zstd.init()]);
  const content = zstd.decode(new Uint8Array(await response.arrayBuffer()));
  await put(name, new Response(content, { headers: { "content-type": "application/wasm" } }));
}

/** The newest address at which each file is kept, in any version. */
async function keptAddresses() {
  const addresses = new Map();
  for (const name of await ownCaches())
    for (const { url } of await (await caches.open(name)).keys()) addresses.set(nameOf(url), url);
  return addresses;
}

/** Keeps what every visit needs, and whatever else the reader had before this version. */
async function install() {
  const page = await fetch(scope, { cache: "reload" });
  if (!(await page.clone().text()).includes(BUILD.folder)) throw new Error("The page is of another version");
  const earlier = await keptAddresses();
  const names = [...BUILD.files, ...Object.keys(BUILD.extras).filter((name) => earlier.has(name))];
  await Promise.all(names.map((name) => keep(name, earlier.get(name))));
  for (const pack of BUILD.packs) await keepUnpacked(pack);
  await (await caches.open(CACHE)).put(scope, page);
  await self.skipWaiting();
}

/** Resolves to "ASSETS_URL#NOTEBOOK_NAME" for a tab, or to nothing if the tab is asleep or too old to answer. */
function versionOf(tab) {
  const { port1, port2 } = new MessageChannel();
  tab.postMessage("version", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, 3000);
  });
}

/** Once the host has replaced a version, its open tabs have only these caches. */
async function dropUnusedVersions() {
  const tabs = await self.clients.matchAll({ includeUncontrolled: true });
  const inUse = await Promise.all(tabs.filter(({ url }) => isLesson(url)).map(versionOf));
  if (inUse.includes(undefined) || self.registration.installing || self.registration.waiting) return;
  for (const name of await ownCaches()) {
    const isUsed = inUse.some((url) => url.startsWith(scope + name.slice(PREFIX.length)));
    if (name !== CACHE && !isUsed) await caches.delete(name);
  }
  // Deployments that change only text share CACHE, and each adds a notebook template to it.
  const cache = await caches.open(CACHE);
  for (const { url } of await cache.keys()) {
    const isUsed = url === NOTEBOOK_URL || inUse.includes(`${folder}#${url.slice(scope.length)}`);
    if (isNotebookTemplate(url) && !isUsed) await cache.delete(url);
  }
}

/** The name and size of each extra that is not kept yet. */
async function missingExtras() {
  const missing = [];
  for (const [name, size] of Object.entries(BUILD.extras)) if (!(await find(folder + name))) missing.push([name, size]);
  return missing;
}

const isLesson = (url) => [scope, `${scope}index.html`].includes(url.split(/[?#]/)[0]);
const isNotebookTemplate = (url) => url.startsWith(scope) && /^notebook-\w+\.json$/.test(url.slice(scope.length));

/** The newest page if the network answers in time. It names only its own assets, so versions never mix. */
async function page(request) {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  fresh.catch(() => {}); // handled below
  const kept = await caches.match(scope, { cacheName: CACHE });
  if (!kept) return fresh;
  const usable = fresh.then((response) => (response.status < 500 ? response : kept)).catch(() => kept);
  return Promise.race([usable, new Promise((resolve) => setTimeout(resolve, 4000, kept))]);
}

async function asset(event) {
  const { url, destination } = event.request;
  const name = url === NOTEBOOK_URL ? BUILD.notebook : url.startsWith(folder) && nameOf(url);
  const kept = await find(url);
  if (!BUILD.hashes[name]) return kept ?? fetch(event.request);
  if (!kept) {
    const response = await fetch(event.request);
    const copy = response.clone();
    event.waitUntil(isIntact(name, copy).then((intact) => intact && put(name, copy)));
    return response;
  }
  const sound = isIntact(name, kept).then(async (intact) => (intact ? kept : keep(name).then(() => find(url))));
  if (!destination) return sound;
  event.waitUntil(sound); // start-up does not wait for scripts and styles to be checked: the next visit gains
  return kept;
}

const ERRANDS = { dropUnusedVersions, missingExtras, keep };

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { mode, url } = event.request;
  if (mode === "navigate" && isLesson(url)) event.respondWith(page(event.request));
  else if (url.startsWith(ASSETS) || isNotebookTemplate(url)) event.respondWith(asset(event));
});
self.addEventListener("message", (event) => {
  const [[errand, name], [port]] = [event.data, event.ports];
  const answer = ERRANDS[errand](name).then(
    (value) => ({ value }),
    (error) => ({ error }),
  );
  event.waitUntil(answer.then((reply) => port.postMessage(reply)));
});
