// @ts-check
// Loads uploads and edits their recipes for one set of figures. Each edit is a transaction: it is applied to an
// immutable revision, and yields a new revision unless Python refuses it.

/** @import { FileEntries } from "../hooks.js" */
/** @import { Edit, Progress, ProgressListener, RecipeLink } from "../protocol.js" */
/** @import { Upload } from "./data-uploads.js" */

import { withProgress } from "../jobs.js";
import { lesson } from "../lesson.js";
import { warn } from "../status.js";
import { awaitExample, reportExampleFailure, stopAwaiting } from "./data-awaited.js";
import { decodePhotosInParallel } from "./data-photos.js";
import { fetchExampleUpload, runParallelAnalysis, createUpload, withFiles, withoutDirectory } from "./data-uploads.js";

/**
 * @typedef {object} Revision An upload with one value of its recipe.
 * @property {Upload} upload
 * @property {string} [recipe] Opaque JSON. If absent, the upload's initial recipe applies.
 * @property {Revision} [previous] The revision that Undo restores.
 * @property {"accepted" | "pending" | "invalid"} [status] Absent until it has been analysed.
 * @property {string} [preview] HTML.
 * @property {number} [firstColumn] The first column in the preview, from 1.
 * @property {number} [fingerprint] A checksum of the result.
 * @property {RecipeLink} [link]
 *
 * @typedef {{revision: Revision, edit?: Edit, upload?: Upload}} Transaction `upload` replaces the revision's own.
 * @typedef {(progress: Progress) => void} ShowProgress
 */

/** The directory of the files that are added for each option. @type {Record<string, string>} */
const ADDED_DIRECTORIES = { samples: "added sheet", "project-file": "added samples" };

/** The simulated genotypes, which Python shows before any upload. @type {Revision} */
const SIMULATED = {
  upload: createUpload({ example: "genotypes", firstId: 0 }),
  status: "accepted",
  link: { options: "", standardised: true },
};

export class UploadController {
  /** The revision whose result the figures show. */
  shown = SIMULATED;
  /** A later revision that has no result, because it is pending or invalid. @type {Revision | undefined} */
  draft;
  /** Whether the preview shows `draft` instead of `shown`. */
  isDraftOpen = false;
  /** Settles after the last queued transaction. @type {Promise<unknown>} */
  queue = Promise.resolve();

  #options;
  #jobCount = 0;
  #abortController = new AbortController();
  #isNoiseNeeded = false;
  /** The revision whose parallel analysis has started. @type {Revision | undefined} */
  #noiseRevision;

  /**
   * @param {object} options
   * @param {import("../python.js").PythonWorker} options.worker The worker that reads the files.
   * @param {HTMLElement[]} options.parts The figures and panels that show the result.
   * @param {string} [options.figureId] Set for a figure with settings of its own, whose worker is shared.
   * @param {() => void} [options.onChange] Called when the preview must be rendered again.
   */
  constructor(options) {
    this.#options = options;
  }

  /** The revision that the preview shows. */
  get previewed() {
    return (this.isDraftOpen && this.draft) || this.shown;
  }

  get isBusy() {
    return this.#jobCount > 0;
  }

  /** Replaces the upload, and cancels all work on the previous one. @param {Upload | Promise<Upload>} upload */
  load(upload) {
    this.#cancel();
    return this.#enqueue(async () => ({ revision: { upload: await upload } }));
  }

  /**
   * Loads the example that `settings` name, unless it is already shown with that recipe.
   * @param {URLSearchParams} settings
   */
  loadExample(settings) {
    const [example, options] = [settings.get("example") || "genotypes", settings.get("example-options") ?? ""];
    const flag = settings.get("example-standardise");
    const standardize = flag ? flag === "1" : undefined;
    const { upload, link } = this.shown;
    const isSameRecipe = options === link?.options && [undefined, link.standardised].includes(standardize);
    if (!upload.hasOwnFiles && example === upload.example && isSameRecipe) {
      if (this.#options.parts[0].dataset.awaits) this.#cancel(); // an earlier link's example is still loading
      stopAwaiting(this.#options.parts);
      return this.queue;
    }
    if (!upload.hasOwnFiles) awaitExample(this.#options.parts, example);
    return this.load(fetchExampleUpload(example, { options, standardize }));
  }

  /**
   * @param {"shown" | "previewed"} target The revision whose control was used.
   * @param {Edit} edit
   * @param {Element} [anchor] The element that the progress bar follows.
   */
  applyEdit(target, edit, anchor) {
    const directory = ADDED_DIRECTORIES[edit[0]];
    this.#enqueueFor(target, anchor, (revision) => ({
      revision,
      edit,
      upload: directory ? withoutDirectory(revision.upload, `${directory}/`) : undefined,
    }));
  }

  /** @param {string} option @param {FileEntries | Promise<FileEntries>} entries */
  addFiles(option, entries) {
    const directory = ADDED_DIRECTORIES[option];
    this.#enqueueFor("previewed", undefined, async (revision) => ({
      revision,
      edit: [option, directory],
      upload: await withFiles(revision.upload, entries, `${directory}/`),
    }));
  }

  /** @param {"shown" | "previewed"} target @param {Element} [anchor] */
  undoEdit(target, anchor) {
    this.#enqueueFor(target, anchor, ({ previous }) => previous && { revision: previous });
  }

  /** @param {number} firstColumn */
  showColumns(firstColumn) {
    this.#enqueueFor("previewed", undefined, (revision) => ({ revision: { ...revision, firstColumn } }));
  }

  toggleDraft() {
    this.isDraftOpen = !this.isDraftOpen;
    warn("");
    this.#options.onChange?.();
    this.#updateNoise();
  }

  /**
   * Resolves to the bytes of a result file, or to undefined after a failure.
   * @param {string} file @param {string} settings @param {Element} anchor @returns {Promise<Uint8Array | undefined>}
   */
  exportFile(file, settings, anchor) {
    return this.#runJob(anchor, async (progress) => {
      await this.queue;
      const { files, ...fields } = withRecipe(this.shown);
      const { worker } = this.#options;
      const { attachments } = await worker.runJob({ type: "download", ...fields, file, settings }, files, progress);
      return attachments[0];
    });
  }

  /** Parallel analysis runs only while it is needed, and yields to any other job. @param {boolean} isNeeded */
  setNoiseNeeded(isNeeded) {
    this.#isNoiseNeeded = isNeeded;
    return this.#updateNoise();
  }

  /** Returns to the state of a new lesson worker. */
  reset() {
    [this.shown, this.draft, this.#noiseRevision] = [SIMULATED, undefined, undefined];
    this.#options.onChange?.();
  }

  #cancel() {
    this.#abortController.abort();
    this.#abortController = new AbortController();
    if (this.#jobCount && !this.#options.figureId) this.#options.worker.stop();
  }

  /**
   * Queues a transaction on `target`. It is discarded if another upload has replaced that one in the meantime.
   * @param {"shown" | "previewed"} target
   * @param {Element | undefined} anchor
   * @param {(revision: Revision) => Transaction | undefined | Promise<Transaction>} createTransaction
   */
  #enqueueFor(target, anchor, createTransaction) {
    const { firstId } = this[target].upload;
    this.#enqueue(
      () => (this[target].upload.firstId === firstId ? createTransaction(this[target]) : undefined),
      anchor,
    );
  }

  /**
   * @param {() => Transaction | undefined | Promise<Transaction>} createTransaction Called after earlier ones finish.
   * @param {Element} [anchor]
   */
  #enqueue(createTransaction, anchor = this.#findAnchor()) {
    const { signal } = this.#abortController;
    const aborted = new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
    const predecessor = this.queue;
    const queue = this.#runJob(anchor, async (progress) => {
      await predecessor;
      const transaction = signal.aborted ? undefined : await Promise.race([createTransaction(), aborted]);
      if (transaction) await this.#runTransaction(transaction, progress);
    }).then(() => {
      if (queue !== this.queue) return; // rendering now would reset the control of a queued edit
      reportExampleFailure(this.#options.parts);
      this.#options.onChange?.();
    });
    this.queue = queue;
    return queue;
  }

  #findAnchor() {
    const { parts, figureId } = this.#options;
    return (!figureId && document.querySelector(".examples")) || parts[0].querySelector(".stage") || parts[0];
  }

  /** @param {Element} anchor @param {(progress: ShowProgress) => Promise<any>} job */
  async #runJob(anchor, job) {
    this.#jobCount++;
    const result = await withProgress(anchor, job, this.#options.figureId ? undefined : () => this.#cancel());
    this.#jobCount--;
    this.#updateNoise();
    return result;
  }

  /** @param {Transaction} transaction @param {ShowProgress} progress */
  async #runTransaction({ revision, edit, upload = revision.upload }, progress) {
    const { worker, parts, figureId } = this.#options;
    const editedUpload = { ...withRecipe({ ...revision, upload }), edit };
    const { files, ...fields } = editedUpload;
    const hasResult = revision.status === "accepted";
    const canUndo = revision.previous?.status === "accepted";
    let hasEarlyResult = false; // a preliminary map, which must not outlast this transaction
    /** @type {ProgressListener} */
    const handleProgress = (status, attachments) => {
      progress(status);
      if (!attachments.length) return;
      hasEarlyResult = true;
      this.#sendAction("early", { attachments });
    };
    try {
      await decodePhotosInParallel(worker, editedUpload, progress);
      const { message: reply, attachments } = await worker.runJob(
        { type: "analyse", ...fields, hasResult, canUndo, firstColumn: revision.firstColumn },
        files,
        handleProgress,
      );
      const { status, message, recipe, isEdited, hasData, preview, link, fingerprint } = reply;
      if (status === "refused") return warn(message);
      const previous = isEdited ? revision : revision.previous;
      const next = { ...revision, upload, previous, status, recipe, preview, link, fingerprint };
      if (status === "accepted") {
        await this.#sendAction(figureId ? "show" : "use", { attachments });
        [this.shown, this.draft, hasEarlyResult] = [next, undefined, false];
        return stopAwaiting(parts);
      }
      // A new file without recognisable data does not displace the controls of the result that is shown.
      this.isDraftOpen = status === "pending" || hasData || Boolean(revision.status) || !this.shown.preview;
      this.draft = next;
      warn(message);
    } finally {
      if (hasEarlyResult) await this.#sendAction("early", {});
    }
  }

  async #updateNoise() {
    const { shown } = this;
    const isCurrent = () => shown === this.previewed && !this.#jobCount;
    if (!this.#isNoiseNeeded || !isCurrent() || this.#noiseRevision === shown) return;
    this.#noiseRevision = shown;
    const value = await runParallelAnalysis(this.#options.worker, withRecipe(shown), isCurrent).catch(console.info);
    if (value) await this.#sendAction("noise", { value, isAutomatic: true });
    else if (this.#noiseRevision === shown) this.#noiseRevision = undefined;
  }

  /** @param {string} name @param {{value?: unknown, isAutomatic?: boolean, attachments?: unknown[]}} options */
  #sendAction(name, { value = "", isAutomatic, attachments }) {
    const part = this.#options.figureId ?? "data";
    return lesson.send({ type: "action", part, name, value, isAutomatic }, { attachments });
  }
}

/** Returns the upload of a revision, with the revision's recipe and fingerprint. @param {Revision} revision */
function withRecipe({ upload, recipe, fingerprint }) {
  return { ...upload, recipe, fingerprint };
}
