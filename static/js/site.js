// What this copy of the lesson was built with.

export const site = JSON.parse(document.getElementById("site").textContent);
export const resolveUrl = (path) => new URL(path, document.baseURI).href;
export const hasServiceWorker = () => window.origin !== "null" && Boolean(navigator.serviceWorker?.controller);
for (const key of ["flags", "genomes"]) site[key] &&= resolveUrl(site[key]);

export const createLoadError = (what, cause) =>
  new Error(`${what} could not be loaded. This needs a connection to the site.`, { cause });

/** Resolves to the whole of one of the site's files. A failure calls it `what`. */
export async function download(path, what, options) {
  const fail = (cause) => Promise.reject(createLoadError(what, cause));
  const response = await fetch(resolveUrl(path), options).catch(fail);
  if (!response.ok) throw new Error(`${what} could not be loaded (HTTP ${response.status}).`);
  return response.blob().catch(fail);
}

/** Whether the host now has another version of the lesson, and so may have removed this one's files. */
export async function isOutdated() {
  const page = await fetch(resolveUrl("./"), { cache: "no-cache" })
    .then((response) => response.text())
    .catch(() => "");
  return page.includes('id="site"') && !(page.includes(site.folder) && page.includes(site.notebook));
}
