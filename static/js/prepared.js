// Under a link with settings, teaching.css hides what the build prepared for other settings.

/** What the build has prepared stays marked until Python has replaced it. */
export function watchPrepared() {
  for (const element of document.querySelectorAll("[data-prepared]")) {
    const observer = new MutationObserver(() => {
      delete element.dataset.prepared;
      observer.disconnect();
    });
    observer.observe(element.querySelector(".stage") ?? element, { childList: true });
  }
}
