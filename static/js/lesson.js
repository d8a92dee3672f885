// @ts-check
// Sends requests to the lesson's worker, one at a time and in order, and applies each reply to the page.

/** @import { LessonReply, LessonRequest, Response } from "./protocol.js" */
/** @import { PythonWorker } from "./python.js" */

import { fillSlots, showControls, showFigure, showLimits } from "./display.js";
import { hooks } from "./hooks.js";
import { readLinkSettings, writeLinkSettings } from "./link.js";
import { reportOutdated } from "./outdated.js";
import { lessonWorker } from "./start.js";
import { describeError, setState, warn } from "./status.js";
import { getView } from "./view.js";

/**
 * @typedef {object} QueueEntry
 * @property {LessonRequest} request
 * @property {unknown[]} attachments
 * @property {string} [mergeKey] Set if a later request with the same key may be merged into this one.
 * @property {DeferredResponse} response
 *
 * @typedef {object} DeferredResponse
 * @property {Promise<Response<LessonReply>>} promise
 * @property {(response: Response<LessonReply>) => void} resolve
 * @property {(error: unknown) => void} reject
 */

const IDLE_DELAY_MS = 250; // after the last interaction, before figures outside the viewport are painted

/** A `merge` function that discards the older request. @template T @param {T} _older @param {T} newer */
export const keepNewest = (_older, newer) => newer;

/** @param {LessonRequest} request */
const getTexts = (request) => ("texts" in request ? request.texts : undefined);

/** @param {LessonRequest} request */
const getFigure = (request) => ("figure" in request ? request.figure : undefined);

/** @param {LessonRequest} request */
const getMergeKey = (request) => [request.type, getFigure(request), Object.keys(getTexts(request) ?? {})].join();

/** @param {LessonRequest} request */
const isUserChange = (request) =>
  request.type === "open" || request.type === "set" || (request.type === "action" && !request.isAutomatic);

/** Like `Promise.withResolvers`, which Safari 16.4 lacks. */
function createDeferredResponse() {
  const deferred = /** @type {DeferredResponse} */ ({});
  deferred.promise = new Promise((resolve, reject) => Object.assign(deferred, { resolve, reject }));
  deferred.promise.catch(() => {}); // the alert reports the error
  return deferred;
}

class RequestQueue {
  /** The settings in the last reply, as a query string. */
  link = readLinkSettings();

  #worker;
  /** The requests that have not been sent. @type {QueueEntry[]} */
  #entries = [];
  #isProcessing = false;
  #hasReplied = false;
  /** Whether the worker has been replaced, and has not yet received `link`. */
  #needsLink = false;
  /** @type {number | undefined} */
  #idleTimer;
  #nextIdleTime = 0;

  /** @param {PythonWorker} worker */
  constructor(worker) {
    this.#worker = worker;
    this.#watchForRestart();
  }

  /**
   * Queues `request`, and resolves to the response after the page has been updated.
   * @template {LessonRequest} R
   * @param {R} request
   * @param {object} [options]
   * @param {unknown[]} [options.attachments]
   * @param {(older: R, newer: R) => R} [options.merge] Combines `request` with the last queued request, if that has
   *   the same type and target, so that a drag does not build a backlog.
   * @returns {Promise<Response<LessonReply>>}
   */
  send(request, { attachments = [], merge } = {}) {
    const response = createDeferredResponse();
    if (document.documentElement.dataset.state === "failed") {
      response.reject(new Error("Python did not start"));
      return response.promise;
    }
    if (this.#hasReplied && !merge && isUserChange(request)) setState("busy");
    if (getFigure(request) || getTexts(request)) this.#nextIdleTime = performance.now() + IDLE_DELAY_MS;

    const mergeKey = merge && getMergeKey(request);
    const last = this.#entries.at(-1);
    if (merge && last && last.mergeKey === mergeKey) {
      last.request = merge(/** @type {R} */ (last.request), request);
      return last.response.promise;
    }
    this.#entries.push({ request, attachments, mergeKey, response });
    if (!this.#isProcessing) this.#processEntries();
    return response.promise;
  }

  /** Resolves to the `value` of the reply, and rejects if Python refuses. @param {LessonRequest} request */
  async getValue(request) {
    return (await this.#sendOrThrow(request)).message.value;
  }

  /** Resolves to the attachment after the images, and rejects if Python refuses. @param {LessonRequest} request */
  async getAttachment(request) {
    return (await this.#sendOrThrow(request)).attachments.at(-1);
  }

  repaint() {
    return this.send({ type: "paint" }, { merge: keepNewest });
  }

  /** @param {LessonRequest} request */
  async #sendOrThrow(request) {
    const response = await this.send(request);
    if (response.message.refusal) throw new Error(response.message.refusal);
    return response;
  }

  /** An embed loses its worker when the frame that started it is removed. The next worker gets the same state. */
  #watchForRestart() {
    this.#worker.signal.addEventListener("abort", () => {
      this.#needsLink = true;
      this.#watchForRestart();
      for (const hook of hooks.onRestart) hook();
      this.repaint();
    });
  }

  async #processEntries() {
    this.#isProcessing = true;
    clearTimeout(this.#idleTimer);
    /** @type {LessonReply["more"]} */
    let more = null;
    for (let entry = this.#entries.shift(); entry; entry = this.#entries.shift()) {
      try {
        const response = await this.#callWorker(entry);
        this.#applyResponse(entry.request, response);
        more = response.message.more;
        this.#hasReplied = true;
        entry.response.resolve(response);
      } catch (error) {
        if (/** @type {Error} */ (error).name === "AbortError") this.#retryEntry(entry, error);
        else if (this.#hasReplied) {
          more = null;
          rejectEntries([entry], error, "Something went wrong");
        } else {
          rejectEntries([entry, ...this.#entries.splice(0)], error, "Python could not start the lesson");
          return setState("failed");
        }
      }
    }
    this.#isProcessing = false;
    this.#schedulePaint(more);
  }

  /** @param {QueueEntry} entry @returns {Promise<Response<LessonReply>>} */
  async #callWorker({ request, attachments }) {
    if (this.#needsLink)
      await this.#worker.call(() => ({ type: "open", link: this.link, view: { ...getView(), visible: [] } }));
    this.#needsLink = false;
    return this.#worker.call(() => ({ ...request, view: getView() }), attachments);
  }

  /**
   * Queues `entry` again for the next worker, unless its buffers were transferred to the lost one. In that case, an
   * `onRestart` hook sends a new request.
   * @param {QueueEntry} entry @param {unknown} error
   */
  #retryEntry(entry, error) {
    if (entry.attachments.some(Array.isArray)) entry.response.reject(error);
    else this.#entries.unshift(entry);
  }

  /** @param {LessonReply["more"]} more When Python has more to paint, according to its last reply. */
  #schedulePaint(more) {
    if (more === "now") {
      requestAnimationFrame(() => this.repaint());
      return;
    }
    setState("ready");
    if (more === "later")
      this.#idleTimer = setTimeout(() => this.send({ type: "idle" }), this.#nextIdleTime - performance.now());
  }

  /** @param {LessonRequest} request @param {Response<LessonReply>} response */
  #applyResponse(request, { message: reply, attachments: images }) {
    for (const [index, [name, figure]] of Object.entries(reply.figures).entries())
      showFigure(name, figure, images[index]);
    fillSlots(reply.slots);
    showLimits(reply.limits);
    this.link = reply.link;
    const { dataset } = document.documentElement;
    if (reply.kind && reply.kind !== dataset.kind) dataset.kind = reply.kind;
    reportOutdated(reply.outdated);

    // A warning describes one state, so any later change by the user clears it.
    const warning = [reply.refusal, ...reply.notices].filter(Boolean).join(" ");
    if (warning || (this.#hasReplied && isUserChange(request))) warn(warning);

    // A queued request has newer values for the controls or the address than this reply.
    const queued = this.#entries.map((entry) => entry.request);
    const mayControlsDiffer = request.type === "action" || Boolean(warning);
    if (!queued.some(getTexts)) showControls(reply.controls, mayControlsDiffer);
    if (!queued.some(({ type }) => type === "open")) writeLinkSettings(reply.link, request.type !== "open");
  }
}

/** @param {QueueEntry[]} entries @param {unknown} error @param {string} summary Precedes the cause in the alert. */
function rejectEntries(entries, error, summary) {
  console.error(error);
  warn(`${summary}: ${describeError(error)}`);
  for (const entry of entries) entry.response.reject(error);
}

export const lesson = new RequestQueue(lessonWorker);
