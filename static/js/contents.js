// Marks the current heading in the table of contents.

const contents = document.getElementById("contents");
const links = [...contents.querySelectorAll("a")];
const currentHeading = contents.querySelector("summary span");
const getTarget = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));
const isPassed = (link) => getTarget(link)?.getBoundingClientRect().top < innerHeight / 3;
let updateTimer;

function markCurrentHeading() {
  updateTimer = null;
  // Only the chapter in view is looked into, since measuring inside another would have the browser lay it out.
  const chapter = [...contents.querySelectorAll("li > :first-child")].findLast(isPassed);
  const current = chapter && [...chapter.parentElement.children].findLast(isPassed);
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  currentHeading.textContent = [...new Set([chapter, current])].map((link) => link?.textContent).join(" · ");
}

export function connectContents() {
  addEventListener("scroll", () => (updateTimer ??= setTimeout(markCurrentHeading, 100)), { passive: true });
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#contents summary")) contents.open = false;
  });
  contents.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    contents.open = false;
    contents.firstElementChild.focus();
  });
  contents.addEventListener("toggle", () =>
    contents.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }),
  );
}
