// Shows what Python sends: images, words and the values of controls.

let displayedTexts = {}; // the last value written to each control
let editedControl = null;

/** Sets the control that the user is typing in, which `showControls` must not overwrite. */
export function setEditedControl(control) {
  editedControl = control;
}

function getCanvas(figure) {
  const stage = document.querySelector(`[data-figure="${figure}"] .stage`);
  if (!stage.querySelector("canvas")) stage.replaceChildren(document.createElement("canvas"));
  return stage.querySelector("canvas");
}

export function showFigure(figure, { width, height, theme, description, handles }, image) {
  const canvas = getCanvas(figure);
  const takesKeys = handles.includes("key");
  const attributes = {
    width: image.width,
    height: image.height,
    style: `aspect-ratio: ${width} / ${height}`,
    role: takesKeys ? "application" : "img",
    "aria-label": description + (takesKeys ? " Use the arrow keys." : ""),
    "data-theme": theme,
    "data-width": width,
    "data-handles": handles.join(" "),
    ...(takesKeys && { tabindex: 0 }),
  };
  for (const [name, value] of Object.entries(attributes)) {
    if (canvas.getAttribute(name) !== `${value}`) canvas.setAttribute(name, value); // spares the page a layout
  }
  if (canvas.parentElement.style.getPropertyValue("--aspect") !== `${width / height}`)
    canvas.parentElement.style.setProperty("--aspect", width / height);
  Object.assign(canvas.getContext("2d"), { globalCompositeOperation: "copy" }).drawImage(image, 0, 0);
  image.close();
}

/** Python has escaped all text in this HTML. The focus, open panels and scrolling stay as the reader left them. */
export function replaceHtml(element, html) {
  const queryAll = (selector) => [...element.querySelectorAll(selector)];
  const getFocusable = () => queryAll("button, select, input");
  const focused = element.contains(document.activeElement) ? getFocusable().indexOf(document.activeElement) : -1;
  const opened = queryAll("details[id][open]").map(({ id }) => id);
  const scrolled = queryAll(".scroller").map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]);
  element.innerHTML = html;
  for (const panel of queryAll("details[id]")) panel.open ||= opened.includes(panel.id);
  for (const [index, scroller] of queryAll(".scroller").entries()) scroller.scrollTo(...(scrolled[index] ?? [0, 0]));
  if (getFocusable().length || element.name) displayedTexts = {};
  if (focused >= 0) (getFocusable()[focused] ?? getFocusable().at(-1))?.focus({ preventScroll: true });
}

export function fillSlots(slots) {
  for (const [slot, html] of Object.entries(slots)) {
    for (const element of document.querySelectorAll(`[data-live="${slot}"]`)) replaceHtml(element, html);
  }
}

export function showLimits(limits) {
  for (const [name, max] of Object.entries(limits)) {
    for (const slider of document.getElementsByName(name)) {
      if (slider.max === `${max}`) continue;
      slider.max = max;
      delete displayedTexts[name];
    }
  }
}

/** Updates the controls whose settings changed or, with `updateAll`, every one. */
export function showControls(texts, updateAll) {
  const names = Object.keys(texts).filter((name) => updateAll || texts[name] !== displayedTexts[name]);
  displayedTexts = texts;
  for (const control of names.flatMap((name) => [...document.getElementsByName(name)])) {
    const settingText = texts[control.name];
    if (control === editedControl) continue;
    const text = control.dataset.entry ? settingText.split(",")[control.dataset.entry] : settingText;
    if (control.matches("button")) {
      const pressed = `${control.value === text}`;
      if (!control.closest("thead") && control.ariaPressed !== pressed) control.ariaPressed = pressed;
    } else if (control.type === "checkbox") control.checked = text === "1";
    else if (control.value !== text) control.value = text;
  }
}

const [highlight, label] = ["spot", "tip"].map((className) =>
  Object.assign(document.createElement("div"), { className }),
);

export function showTip(canvas, tip) {
  if (!tip) {
    highlight.remove();
    return label.remove();
  }
  const { clientWidth } = canvas;
  const [left, top, width, height] = tip.box.map((length) => (length * clientWidth) / canvas.dataset.width);
  if (canvas.nextSibling !== highlight) canvas.after(highlight, label);
  highlight.style.cssText = `translate: ${left}px ${top}px; width: ${width}px; height: ${height}px`;
  label.textContent = tip.text;
  const centre = left + width / 2;
  label.style.translate = `clamp(0px, ${centre}px - 50%, ${clientWidth}px - 100%) calc(${top - 10}px - 100%)`;
}
