// @ts-check
// The types of the messages between the page and its workers. They mirror app/flagpca/browser/protocol.py, which
// documents the fields. This file has no code, and is never loaded.

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {Record<string, string>} Texts
 *
 * @typedef {(
 *   | {type: "open", link: string}
 *   | {type: "set", part: string, texts: Texts}
 *   | {type: "action", part: string, name: string, value?: unknown, texts?: Texts, isAutomatic?: boolean}
 *   | {type: "hover" | "press", figure: string, position: Point}
 *   | {type: "drag", figure: string, path: Point[]}
 *   | {type: "zoom", figure: string, position: Point, factor: number}
 *   | {type: "key", figure: string, key: string}
 *   | {type: "paint" | "idle"}
 *   | {type: "result", name: string}
 *   | {type: "link", watch: string}
 *   | {type: "fingerprint", code: string, watch: string, part?: string}
 *   | {type: "variables", code: string, watch?: string, part?: string}
 *   | {type: "scene" | "snapshot", part: string}
 *   | {type: "notebook", template: object, edits: Texts, address: string, withOwnData: boolean}
 *   | {type: "work", work: object}
 * )} LessonRequest A request to the lesson's worker. The queue adds `view` when it sends the request.
 *
 * @typedef {object} View
 * @property {string} theme
 * @property {boolean} motion
 * @property {number} width
 * @property {number} pixels
 * @property {string[]} parts
 * @property {string[]} visible
 * @property {string[]} tables
 *
 * @typedef {{width: number, height: number, theme: string, description: string, handles: string[]}} PaintedFigure
 *
 * @typedef {object} LessonReply
 * @property {unknown} value
 * @property {string} refusal
 * @property {string[]} notices
 * @property {Record<string, PaintedFigure>} figures
 * @property {Texts} slots
 * @property {Record<string, number>} limits
 * @property {Texts} controls
 * @property {string} link
 * @property {string} kind
 * @property {string[]} outdated
 * @property {"now" | "later" | null} more
 */

/**
 * @typedef {[name: string, value: string | boolean | string[], column?: string]} Edit
 * @typedef {{options: string, standardised: boolean}} RecipeLink
 *
 * @typedef {object} UploadFields The fields of every request about an upload.
 * @property {number} id Changes when files are added or removed.
 * @property {number} firstId Unchanged when files are added or removed.
 * @property {boolean} hasOwnFiles
 * @property {string[]} paths
 * @property {string} example
 * @property {string} [about]
 * @property {string} preset
 * @property {string} options
 * @property {boolean} [standardize]
 * @property {string} [recipe]
 * @property {Edit} [edit]
 * @property {number} [fingerprint]
 *
 * @typedef {(
 *   | {type: "prepare-code" | "prepare-files" | "scipy" | "sklearn"}
 *   | {type: "cell", code: string}
 *   | {type: "question", question: object, response: string}
 *   | {type: "slide", format: string}
 *   | {type: "decode-photos", names: string[], size: number[]}
 *   | UploadFields & {type: "list-photos" | "store-photos" | "shuffle"}
 *   | UploadFields & {type: "analyse", hasResult: boolean, canUndo: boolean, firstColumn?: number}
 *   | UploadFields & {type: "download", file: string, settings: string}
 * )} JobRequest A request to any other worker.
 *
 * @typedef {{type: "close"}} CloseRequest Closes the port of an embed that shared a worker.
 *
 * @typedef {object} AnalyseReply
 * @property {"accepted" | "pending" | "invalid" | "refused"} status
 * @property {string} message
 * @property {string} [recipe]
 * @property {boolean} [isEdited]
 * @property {boolean} [hasData]
 * @property {string} [preview]
 * @property {RecipeLink} [link]
 * @property {number} [fingerprint]
 *
 * @typedef {{
 *   "prepare-code": null,
 *   "prepare-files": null,
 *   scipy: string,
 *   sklearn: string,
 *   cell: {printed: string, html: string, error: string, spoilsPython: boolean},
 *   question: {is_right: boolean, answer: number | null, problem: string, spoilsPython: boolean},
 *   slide: null,
 *   "decode-photos": null,
 *   "list-photos": {photos: {name: string, index: number}[], size: number[]},
 *   "store-photos": null,
 *   shuffle: object | null,
 *   analyse: AnalyseReply,
 *   download: null,
 * }} JobReplies The message of the response, by the type of the request.
 *
 * @typedef {{text: string, share: number | null}} Progress
 * @typedef {(progress: Progress, attachments: any[]) => void} ProgressListener
 */

/**
 * @template Message
 * @typedef {{message: Message, attachments: any[]}} Response
 */

export {};
