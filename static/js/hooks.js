// @ts-check
// The extension points for a chapter's script. The other scripts know of no chapter.

/** @typedef {[path: string, file: File][]} FileEntries */

export const hooks = {
  /** Called after the first link has been queued for Python. @type {(() => void)[]} */
  onStart: [],
  /** Called before a link opens. @type {(() => void)[]} */
  onLink: [],
  /** Called to send a new worker the state that the link does not hold. @type {(() => void)[]} */
  onRestart: [],
  /** Each returns a promise that settles when its data has reached the lesson. @type {(() => Promise<unknown>)[]} */
  pending: [],
  /** Each returns the reason why `figure` cannot be embedded, or false. @type {((figure: HTMLElement) => string | false)[]} */
  privacy: [],
  /** Each returns whether the user's files are displayed. @type {(() => boolean)[]} */
  ownData: [],
  /** The names of the settings whose change adds an entry to the browser's history. @type {string[]} */
  historySettings: [],
  /** Click handlers, by the button's `data-job`. @type {Record<string, (button: HTMLButtonElement) => void>} */
  jobs: {},
  /**
   * File handlers, by the control's `data-input` or `data-drop`.
   * @type {Record<string, (entries: FileEntries | Promise<FileEntries>, control?: HTMLElement) => void>}
   */
  files: {},
};

export const waitForPendingData = () => Promise.all(hooks.pending.map((getPromise) => getPromise()));
