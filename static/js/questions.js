// Questions are marked in the cells' worker, on copies of the lesson's data. So none can change the lesson.
// A verdict is saved with a fingerprint of that data, and is shown as current only while the fingerprint matches.

import { cellWorker } from "./cells.js";
import { waitForPendingData } from "./hooks.js";
import { getVariables, prepareOnIntent, withProgress } from "./jobs.js";
import { lesson } from "./lesson.js";
import { onceOutdated } from "./outdated.js";
import { getEntries, moveEntry, saveEntry, watchEntry } from "./work.js";

const VERIFY_DELAY_MS = 300; // so that a drag does not compute a fingerprint for each frame
const OUTDATED_NOTES = {
  unverified: "This is from an earlier check.",
  outdated: "This was checked with other settings or data. Check it again for those on show.",
};

/** Each question on the page, by its element. */
export const questions = new Map();

class Question {
  /** The saved answer, as in docs/reference.md. */
  answer = {};
  #currentFingerprint; // of the data on show: undefined until it is requested, and null after that data changes
  #editCount = 0;
  #privateFigure; // derived from a reader's file, so it is held in memory only
  #isVisible = false;
  #verifyTimer;

  constructor(element) {
    this.element = element;
    this.name = element.dataset.question;
    this.definition = JSON.parse(element.dataset.asks);
    this.form = element.querySelector(".response");
    this.verdictElement = element.querySelector(".verdict");
    this.textBox = this.form.querySelector("textarea, [type=text]");
    this.options = [...this.form.querySelectorAll("[type=radio]")];
    this.replies = [...this.verdictElement.querySelectorAll("[data-reply]")];
    this.answerCode = this.definition.answers.map((answer) => answer.python).join("\n");

    moveEntry(["version_1_answers", this.name], ["answers", this.name], (answer) => this.#migrate(answer));
    watchEntry("answers", this.name, element, (answer) => this.#restore(answer));
    new IntersectionObserver((entries) => {
      this.#isVisible = entries.at(-1).isIntersecting;
      this.#scheduleVerify();
    }).observe(element);
    this.form.querySelector("button").addEventListener("click", () => this.#check());
    this.form.addEventListener("input", () => {
      this.#editCount++;
      this.#save(this.#readResponse());
    });
    this.form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.target.matches("input") || event.shiftKey)) return;
      event.preventDefault();
      this.#check();
    });
    prepareOnIntent(this.form, cellWorker, "prepare-code");
  }

  /** Whether the lecturer has changed the question's answers since the verdict. */
  get isRevised() {
    return Boolean(this.answer.verdict) && this.answer.verdict.revision !== this.element.dataset.revision;
  }

  /** Whether the verdict is about the data on show: "current", "outdated" or "unverified". */
  get freshness() {
    const { verdict } = this.answer;
    if (!verdict || verdict.fingerprint === "") return "current";
    if (this.#currentFingerprint === undefined) return "unverified";
    return this.#currentFingerprint === (verdict.fingerprint ?? "") ? "current" : "outdated";
  }

  /** The figure that the question names, or else the last one above it in its chapter. */
  findFigure() {
    const { kind } = document.documentElement.dataset;
    const isAbove = (figure) => figure.compareDocumentPosition(this.element) & Node.DOCUMENT_POSITION_FOLLOWING;
    const isShown = (figure) => (figure.closest("[data-only]")?.dataset.only ?? kind) === kind;
    const figures = [...this.element.closest("[data-chapter]").querySelectorAll("[data-figure]")];
    return document.getElementById(this.element.dataset.scope) ?? figures.filter(isShown).findLast(isAbove);
  }

  getSavedFigure() {
    const time = this.answer.verdict?.time;
    return [this.#privateFigure, getEntries("figures")[this.name]].find((figure) => time && figure?.time === time);
  }

  /** Compares the verdict's fingerprint with that of the data on show. */
  async verify() {
    if (this.freshness === "current" || typeof this.#currentFingerprint === "string") return;
    await waitForPendingData();
    await this.#requestFingerprint().catch(() => {}); // the alert has said why
    this.#render();
  }

  async #requestFingerprint() {
    const watch = `question-${this.name}`;
    const part = this.element.dataset.scope;
    this.#currentFingerprint = await lesson.getValue({ type: "fingerprint", code: this.answerCode, part, watch });
    onceOutdated(watch, () => {
      this.#currentFingerprint = null;
      this.#render();
      this.#scheduleVerify();
    });
    return this.#currentFingerprint;
  }

  /** Only a visible question is verified, since that may load its chapter's data. */
  #scheduleVerify() {
    clearTimeout(this.#verifyTimer);
    if (this.#isVisible) this.#verifyTimer = setTimeout(() => this.verify(), VERIFY_DELAY_MS);
  }

  #readResponse(option = this.options.find((input) => input.checked)) {
    if (option) return { response: option.value, label: option.parentElement.textContent.trim() };
    return { response: this.textBox?.value ?? "" };
  }

  /** Version 1 has indexes in place of ids, and no fingerprint. */
  #migrate({ response, is_right: isRight, answer: index, problem }) {
    const option = this.options[response];
    const migrated = option ? this.#readResponse(option) : { response };
    if (isRight === undefined) return migrated;
    const matched = this.definition.answers[index];
    const isConsistent =
      index == null || (matched && (matched.is_right === isRight || (option && matched.python !== "True" && !isRight)));
    const revision = isConsistent ? this.element.dataset.revision : null;
    return { ...migrated, verdict: { is_right: isRight, answer: this.#getAnswerId(index), problem, revision } };
  }

  #getAnswerId(index) {
    return this.replies[index]?.dataset.reply ?? null;
  }

  #restore(answer = {}) {
    this.answer = answer;
    this.#editCount++;
    if (this.textBox) this.textBox.value = answer.response ?? this.textBox.defaultValue;
    for (const option of this.options) option.checked = option.value === answer.response;
    this.#render();
    this.#scheduleVerify();
  }

  #save(answer, { figure, isPrivate = false, storedAnswer = answer } = {}) {
    this.answer = answer;
    this.#privateFigure = isPrivate ? figure : undefined;
    saveEntry("figures", this.name, undefined);
    saveEntry("answers", this.name, storedAnswer);
    if (figure && !isPrivate) saveEntry("figures", this.name, figure);
    this.#render();
    this.#scheduleVerify();
  }

  #render(verdict = this.isRevised ? { problem: this.#describeRevision() } : this.answer.verdict) {
    const state = verdict && (verdict.problem ? "unmarked" : verdict.is_right ? "right" : "wrong");
    const isMarked = state === "right" || state === "wrong";
    const heading = { right: "Right.", wrong: "Not yet.", unmarked: verdict?.problem }[state] ?? "";
    this.element.dataset.verdict = state ?? "";
    if (this.verdictElement.firstElementChild.textContent !== heading)
      this.verdictElement.firstElementChild.textContent = heading;
    for (const reply of this.replies) reply.hidden = !isMarked || reply.dataset.reply !== (verdict.answer ?? "other");

    const note = isMarked && OUTDATED_NOTES[this.freshness];
    if (note) this.verdictElement.dataset.outdated = note;
    else delete this.verdictElement.dataset.outdated;
    const figure = note && this.getSavedFigure();
    const details = this.element.querySelector(".checked-figure");
    details.hidden = !figure?.svg;
    details.querySelector("img")?.remove();
    if (details.hidden) return;
    const src = `data:image/svg+xml,${encodeURIComponent(figure.svg)}`;
    details.append(Object.assign(new Image(), { src, alt: figure.description }));
  }

  #describeRevision() {
    const { label } = this.answer;
    return `This question has changed since you ${label ? `chose “${label}”` : "answered"}. Check it again.`;
  }

  async #check() {
    const [editCount, response] = [this.#editCount, this.#readResponse()];
    const optionIndex = this.options.findIndex((option) => option.checked);
    if (this.options.length && optionIndex < 0) return this.#render({ problem: "Choose one first." });

    const markResponse = async (progress) => {
      await waitForPendingData();
      const code = `${this.answerCode}\n${this.definition.kind === "code" ? response.response : ""}`;
      const figure = this.findFigure();
      // These requests are queued together, so all of them see the same state.
      const [variables, fingerprint, snapshot] = await Promise.all([
        getVariables({ code, part: this.element.dataset.scope }),
        this.#requestFingerprint(),
        lesson.getValue({ type: "snapshot", part: figure?.id ?? "" }),
      ]);
      const [settings, values] = [lesson.link, readLiveValues(this.element.querySelector(".prompt"), figure)];
      const text = this.options.length ? `${optionIndex}` : response.response;
      const job = { type: "question", question: this.definition, response: text };
      const { message: marked } = await cellWorker.runJob(job, [variables], progress);
      return { marked, fingerprint, snapshot, settings, values };
    };
    const result = await withProgress(this.form, markResponse, () => cellWorker.stop());
    if (!result || this.#editCount !== editCount) return; // it was edited or forgotten while Python marked it

    const { marked, fingerprint, snapshot, settings, values } = result;
    const time = new Date().toISOString();
    const verdict = {
      is_right: marked.is_right,
      answer: this.#getAnswerId(marked.answer),
      problem: marked.problem,
      revision: this.element.dataset.revision,
      fingerprint,
      settings,
      time,
    };
    // An error message or a live value can quote a reader's file.
    const isQuotingAllowed = !snapshot.has_user_files;
    const figure = { time, svg: snapshot.svg, description: snapshot.description, ...(isQuotingAllowed && { values }) };
    const answer = { ...response, verdict };
    this.#save(answer, {
      figure: marked.problem ? undefined : figure,
      isPrivate: snapshot.is_private,
      storedAnswer: marked.problem && !isQuotingAllowed ? response : answer,
    });
  }
}

/** Returns the text of each live value in `prompt` and in the caption of `figure`, by name. */
function readLiveValues(prompt, figure) {
  const parents = [prompt, figure?.querySelector("figcaption p")].filter(Boolean);
  const elements = parents.flatMap((parent) => [...parent.querySelectorAll("[data-live]")]);
  return Object.fromEntries(elements.map((element) => [element.dataset.live, element.textContent]));
}

export function connectQuestion(element) {
  questions.set(element, new Question(element));
}
