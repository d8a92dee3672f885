// Added to the lesson's page: times from an input event to the figure's new image being on its canvas.

const waitForFrame = () => new Promise(requestAnimationFrame);
const { drawImage } = CanvasRenderingContext2D.prototype;
let onPaint = () => {};
CanvasRenderingContext2D.prototype.drawImage = function (...args) {
  drawImage.apply(this, args);
  onPaint(this.canvas);
};

const getCanvas = (figure) => document.querySelector(`[data-figure="${figure}"] canvas`);
const waitForPaint = (figure) =>
  new Promise((resolve) => {
    onPaint = (canvas) => canvas === getCanvas(figure) && resolve();
  });
const waitForTooltip = (figure) =>
  new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(getCanvas(figure).parentElement, { childList: true, attributes: true, subtree: true });
  });

async function timeSteps(count, waitForResponse, performStep) {
  const times = [];
  for (let step = 0; step < count; step++) {
    await waitForFrame();
    const [response, start] = [waitForResponse(), performance.now()];
    performStep(step);
    await response;
    times.push(performance.now() - start);
  }
  return times;
}

/** Moves the pointer back and forth between `from` and `to`, given as fractions of the figure. */
window.timeMoves = ({ figure, from, to, count, hovering }) => {
  const box = getCanvas(figure).getBoundingClientRect();
  return timeSteps(
    count,
    () => (hovering ? waitForTooltip : waitForPaint)(figure),
    (step) => {
      const fraction = Math.abs(((step + 21) % 40) - 20) / 20;
      const [x, y] = from.map((start, axis) => start + fraction * (to[axis] - start));
      const position = { clientX: box.x + x * box.width, clientY: box.y + y * box.height };
      getCanvas(figure).dispatchEvent(new PointerEvent("pointermove", { ...position, isPrimary: true, bubbles: true }));
    },
  );
};

window.timeSlider = ({ figure, count }) => {
  const slider = document.querySelector(`[data-figure="${figure}"] [type=range]`);
  return timeSteps(
    count,
    () => waitForPaint(figure),
    (step) => {
      slider.value = Number(slider.min) + 1 + (step % Math.min(slider.max - slider.min, 97));
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    },
  );
};

window.timeFlags = async (codes) => {
  const start = performance.now();
  await window.flagpca.setFlags(codes);
  return performance.now() - start;
};
