// Only under `flagpca serve`: reloads the page after each rebuild, and shows what stopped one.

const errorElement = Object.assign(document.createElement("p"), { className: "mistake problem", role: "status" });
let shownBuild;

async function pollStatus() {
  const status = await fetch("build.json", { cache: "no-store" }).then((response) => response.json());
  shownBuild ??= status.build;
  if (status.build !== shownBuild) return location.reload();
  if (errorElement.textContent !== status.error) errorElement.textContent = status.error;
}

document.querySelector("main").append(errorElement);
setInterval(() => pollStatus().catch(() => {}), 300); // the server may have been stopped
