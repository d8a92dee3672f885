// The least that a page without Python could do: two components of the flags in its address, and one map.

import dgemm from "./dgemm.js";

const codes = location.search.slice(1).split(",");
const [n, d] = [codes.length, 90 * 60 * 3];
const load = async (code) => createImageBitmap(await (await fetch(`../w160/${code}.png`)).blob());
const flags = await Promise.all(codes.map(load));

const x = new Float64Array(n * d);
const scratch = new OffscreenCanvas(90, 60).getContext("2d", { willReadFrequently: true });
for (const [row, flag] of flags.entries()) {
  scratch.drawImage(flag, 0, 0, 90, 60);
  const { data } = scratch.getImageData(0, 0, 90, 60);
  for (let at = 0; at < d; at++) x[row * d + at] = data[at + Math.floor(at / 3)] / 256;
}
for (let column = 0; column < d; column++) {
  let total = 0;
  for (let row = 0; row < n; row++) total += x[row * d + column];
  for (let row = 0; row < n; row++) x[row * d + column] -= total / n;
}
const m = new Float64Array(n * n);
dgemm("row-major", "no-transpose", "transpose", n, n, d, 1, x, d, x, d, 0, m, n);

/** Returns the scores on the top eigenvector, by power iteration, and takes that component out of `m`. */
function nextScores() {
  let [u, value] = [codes.map((_, at) => Math.sin(at * at)), 0];
  for (let step = 0; step < 100; step++) {
    const image = u.map((_, row) => u.reduce((sum, entry, at) => sum + m[row * n + at] * entry, 0));
    value = Math.hypot(...image);
    u = image.map((entry) => entry / value);
  }
  for (let at = 0; at < n * n; at++) m[at] -= value * u[at % n] * u[Math.floor(at / n)];
  return u.map((entry) => entry * Math.sqrt(value));
}

const [a, b, map] = [nextScores(), nextScores(), document.querySelector("canvas").getContext("2d")];
for (const [at, flag] of flags.entries()) map.drawImage(flag, 390 + 6 * a[at], 310 - 6 * b[at], 36, 24);
document.documentElement.dataset.state = "ready";
