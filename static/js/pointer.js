// Forwards what mouse, finger and keyboard do on a canvas, in the figure's own coordinates.

import { showTip } from "./display.js";
import { keepNewest, lesson } from "./lesson.js";
import { site } from "./site.js";
import { announce } from "./status.js";

const KEYS = /^(Arrow\w+|Enter| |Home|[-+=])$/;
const mergePaths = (older, newer) => ({ ...newer, path: [...older.path, ...newer.path] });
const mergeZooms = (older, newer) => ({ ...newer, factor: older.factor * newer.factor });

export function connectStage(stage) {
  const figure = stage.closest("[data-figure]").dataset.figure;
  const getCanvas = () => stage.querySelector("canvas");
  const hasHandler = (type) => getCanvas()?.dataset.handles.split(" ").includes(type);
  let activePress = null; // the position of the current press, and whether it has been sent
  let isInside = false;
  const dragRegions = Object.assign(document.createElement("span"), { hidden: true }); // see lesson/drag_regions.py
  dragRegions.dataset.live = site.outline.own[figure]
    ? `${figure}.${site.outline.own[figure].figure}-grips`
    : `${figure}-grips`;
  stage.before(dragRegions);

  function getPosition({ clientX, clientY }) {
    const { left, top, width } = getCanvas().getBoundingClientRect();
    const scale = getCanvas().dataset.width / width;
    return [(clientX - left) * scale, (clientY - top) * scale];
  }

  function isInDragRegion([x, y]) {
    const boxes = dragRegions.textContent.split(" ").map((box) => box.split(",").map(Number));
    return boxes.some(([left, top, width, height]) => x >= left && x <= left + width && y >= top && y <= top + height);
  }

  async function sendInteraction(request, merge) {
    const { value } = (await lesson.send({ figure, ...request }, { merge })).message;
    showTip(getCanvas(), isInside && value);
    return value;
  }

  function sendPress() {
    if (!activePress.isSent) sendInteraction({ type: "press", position: activePress.position });
    activePress.isSent = true;
  }

  function hideTip() {
    isInside = false;
    showTip();
  }

  const listeners = {
    pointerdown(event) {
      if (event.button !== 0 || !event.isPrimary || !(hasHandler("press") || hasHandler("hover"))) return;
      isInside = true;
      activePress = { position: getPosition(event) };
      getCanvas().setPointerCapture(event.pointerId);
      if (event.pointerType !== "touch" || isInDragRegion(activePress.position)) sendPress(); // a finger may only be scrolling
    },
    touchstart(event) {
      if (getCanvas() && event.touches.length === 1 && isInDragRegion(getPosition(event.touches[0])))
        event.preventDefault();
    },
    pointermove(event) {
      if (!event.isPrimary || !getCanvas()) return;
      const position = getPosition(event);
      isInside = true;
      if (
        activePress &&
        (activePress.isSent ||
          Math.abs(position[0] - activePress.position[0]) > Math.abs(position[1] - activePress.position[1]) + 3)
      ) {
        sendPress();
        sendInteraction({ type: "drag", path: [position] }, mergePaths);
      } else if (!activePress && hasHandler("hover")) sendInteraction({ type: "hover", position }, keepNewest);
    },
    pointerup() {
      if (activePress) sendPress();
      activePress = null;
    },
    pointercancel() {
      activePress = null;
    },
    pointerleave: (event) => event.pointerType === "touch" || hideTip(),
    focusout: hideTip,
    wheel(event) {
      if (!(event.ctrlKey || event.metaKey) || !hasHandler("zoom")) return; // a plain wheel scrolls the page
      event.preventDefault();
      const factor = Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 100);
      sendInteraction({ type: "zoom", position: getPosition(event), factor }, mergeZooms);
    },
    async keydown(event) {
      if (event.key === "Escape") hideTip();
      if (!KEYS.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      isInside = true;
      const shifted = event.shiftKey && event.key.startsWith("Arrow");
      const tip = await sendInteraction({ type: "key", key: shifted ? `Shift+${event.key}` : event.key });
      if (tip) announce(tip.text);
    },
  };
  for (const [type, listener] of Object.entries(listeners)) stage.addEventListener(type, listener, { passive: false });
}
