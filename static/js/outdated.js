// Whatever is made from the lesson's state outside its worker is watched there. Python says when it is out of date.

const watchers = new Map();

/** Call this once Python has answered a request with this `watch`. */
export const onceOutdated = (watch, callback) => watchers.set(watch, callback);

export function reportOutdated(watches) {
  for (const watch of watches) {
    const callback = watchers.get(watch);
    watchers.delete(watch);
    callback?.();
  }
}

/** The stylesheet fades such an element, and writes these words above it. */
export function markOutdated(element, advice, cause = "The settings have") {
  element.dataset.outdated = `${cause} changed since this ran. ${advice}`;
}
