// @ts-check
// Decodes many photos in parallel workers. The upload's worker later decodes any that remain.

/** @import { Progress } from "../protocol.js" */
/** @import { Upload } from "./data-uploads.js" */

import { PythonWorker } from "../python.js";
import { sumSizes } from "./data-uploads.js";

// A smaller upload is decoded before another worker could start.
const MIN_FILE_COUNT = 20;
const MIN_TOTAL_BYTES = 50e6;
const BATCH_BYTES = 10e6;
const GIGABYTES_PER_WORKER = 2; // of the device's memory; a worker uses at most about an eighth of that
const { hardwareConcurrency = 1, deviceMemory = 4 } = /** @type {Navigator & {deviceMemory?: number}} */ (navigator);
const EXTRA_WORKER_COUNT = Math.min(hardwareConcurrency, deviceMemory / GIGABYTES_PER_WORKER, 4) - 1;

/** @param {PythonWorker} uploadWorker @param {Upload} upload @param {(progress: Progress) => void} onProgress */
export async function decodePhotosInParallel(uploadWorker, upload, onProgress) {
  if (EXTRA_WORKER_COUNT < 1 || upload.files.length < MIN_FILE_COUNT || sumSizes(upload.files) < MIN_TOTAL_BYTES)
    return;
  const extraWorkers = Array.from({ length: EXTRA_WORKER_COUNT }, () => new PythonWorker());
  for (const worker of extraWorkers) worker.runJob({ type: "prepare-files" }).catch(() => {}); // while headers are read
  try {
    await distributeBatches(uploadWorker, extraWorkers, upload, onProgress);
  } finally {
    for (const worker of extraWorkers) worker.stop();
  }
}

/**
 * @param {PythonWorker} uploadWorker @param {PythonWorker[]} extraWorkers
 * @param {Upload} upload @param {(progress: Progress) => void} onProgress
 */
async function distributeBatches(uploadWorker, extraWorkers, { files, ...fields }, onProgress) {
  const { signal } = uploadWorker;
  const { photos, size } = (await uploadWorker.runJob({ type: "list-photos", ...fields }, files, onProgress)).message;
  const photoCount = photos.length;
  /** @type {unknown[]} */
  const decodedBatches = [];
  let decodedCount = 0;

  function takeBatch() {
    let length = 0;
    for (let bytes = 0; length < photos.length && bytes < BATCH_BYTES; length++)
      bytes += files[photos[length].index].size;
    return photos.splice(0, length);
  }

  /** @param {PythonWorker} worker */
  async function decodeBatches(worker) {
    while (photos.length) {
      const batch = takeBatch();
      const buffers = await Promise.all(batch.map(({ index }) => files[index].arrayBuffer()));
      signal.throwIfAborted();
      const names = batch.map(({ name }) => name);
      const contents = buffers.map((buffer) => new Uint8Array(buffer));
      const { attachments } = await worker.runJob({ type: "decode-photos", size, names }, contents);
      decodedBatches.push(attachments[0]);
      decodedCount += batch.length;
      const share = 0.1 + (0.9 * decodedCount) / photoCount;
      onProgress({ text: `Decoding image ${decodedCount} of ${photoCount}`, share });
    }
  }
  // Each worker has two loops, so that its next batch is read while it decodes the current one.
  const workers = [uploadWorker, ...extraWorkers];
  await Promise.allSettled([...workers, ...workers].map(decodeBatches));
  signal.throwIfAborted();
  if (photoCount) await uploadWorker.runJob({ type: "store-photos", ...fields }, decodedBatches);
}
