// Until an example is ready, its figures hold other data. teaching.css hides that, and this says why.

function showNote(parts, message) {
  for (const part of parts) {
    part.querySelector(".awaited")?.remove();
    const note = Object.assign(document.createElement("p"), { className: "awaited note", textContent: message });
    if (message) part.querySelector(".stage")?.before(note);
  }
}

export function awaitExample(parts, name) {
  for (const part of parts) part.dataset.awaits = name;
  showNote(parts, `Loading this link’s example, “${name}”…`);
}

export function reportExampleFailure(parts) {
  const name = parts[0]?.dataset.awaits;
  if (name) showNote(parts, `This link’s example, “${name}”, was not loaded, so there is nothing to show.`);
}

export function stopAwaiting(parts) {
  for (const part of parts) delete part.dataset.awaits;
  showNote(parts, "");
}
