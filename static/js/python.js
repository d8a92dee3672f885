// @ts-check
// The client of a Python worker, which is started on the first call.

/** @import { JobReplies, JobRequest, LessonRequest, ProgressListener, Response, View } from "./protocol.js" */

import { connectWorker, startWorker } from "./workers.js";

/** @typedef {{port: MessagePort, worker?: Worker}} Connection `worker` is absent if another frame owns it. */

export class PythonWorker {
  /** @type {Promise<Connection> | undefined} */
  #connection;
  #abortController = new AbortController();
  /** @type {Promise<unknown>} */
  #lastJob = Promise.resolve();
  #connect;
  #hasCrashed = false;

  /** @param {() => Promise<Connection>} connect */
  constructor(connect = () => startWorker().then(connectWorker)) {
    this.#connect = connect;
  }

  /** Aborts at the next `stop`. */
  get signal() {
    return this.#abortController.signal;
  }

  get isStarted() {
    return Boolean(this.#connection);
  }

  start() {
    this.#connection ??= this.#connect();
    return this.#connection;
  }

  /**
   * Sends one request. The caller must await the response before it sends another.
   * @param {() => JobRequest | (LessonRequest & {view: View})} createRequest Called when the worker has started.
   * @param {any[]} attachments Their buffers are transferred.
   * @param {ProgressListener} onProgress
   * @returns {Promise<Response<any>>}
   */
  async call(createRequest, attachments = [], onProgress = () => {}) {
    if (this.#hasCrashed) throw new Error("Python has stopped. Reload the page to start it again.");
    return new Promise((resolve, reject) => {
      /** @param {MessageEvent} event */
      const handleMessage = ({ data: [kind, json, ...received] }) => {
        if (kind === "progress") onProgress(JSON.parse(json), received);
        else if (kind === "dead") reject(this.#markCrashed());
        else if (kind === "error") reject(new Error(JSON.parse(json)));
        else resolve({ message: JSON.parse(json), attachments: received });
      };
      /** @param {Connection} connection */
      function postRequest({ port }) {
        port.onmessage = handleMessage;
        port.onmessageerror = () => reject(new Error("Python’s reply was lost. Try again."));
        const buffers = attachments.flat().flatMap((attachment) => attachment.buffer ?? []);
        port.postMessage([JSON.stringify(createRequest()), ...attachments], buffers);
      }
      const { signal } = this;
      signal.onabort = () => reject(signal.reason);
      this.start().then(postRequest).catch(reject);
    });
  }

  /**
   * Runs `request` after all earlier jobs. `stop` rejects the result with an AbortError.
   * @template {JobRequest} R
   * @param {R} request
   * @param {unknown[]} attachments Each may be a promise.
   * @param {ProgressListener} [onProgress]
   * @returns {Promise<Response<JobReplies[R["type"]]>>}
   */
  runJob(request, attachments = [], onProgress = undefined) {
    const { signal } = this;
    const executeJob = async () => {
      signal.throwIfAborted();
      if (this.#hasCrashed) this.#terminate();
      await this.start().catch((error) => {
        this.#connection = undefined; // so that the next job tries again
        throw error;
      });
      const resolvedAttachments = await Promise.all(attachments);
      signal.throwIfAborted();
      const response = await this.call(() => request, resolvedAttachments, onProgress);
      if (response.message?.spoilsPython) {
        this.#terminate();
        this.start().catch(() => {}); // so that a new worker is ready for the next job
      }
      return response;
    };
    const job = new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      this.#lastJob.then(executeJob).then(resolve, reject);
    });
    this.#lastJob = job.catch(() => {});
    return job;
  }

  stop() {
    this.#terminate();
    const abortController = this.#abortController;
    this.#abortController = new AbortController(); // first, since an abort listener may send a request
    abortController.abort();
  }

  #markCrashed() {
    this.#hasCrashed = true;
    return new Error("Python stopped unexpectedly, and this work was lost.");
  }

  #terminate() {
    this.#connection?.then(({ worker }) => worker?.terminate(), console.error);
    this.#connection = undefined;
    this.#hasCrashed = false;
  }
}
