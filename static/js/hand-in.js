// Gathers the reader's work for Python to write as one page. It is loaded on the first click.

import { getCellId } from "./cells.js";
import { waitForPendingData } from "./hooks.js";
import { saveFile, withProgress } from "./jobs.js";
import { lesson } from "./lesson.js";
import { questions } from "./questions.js";
import { getEntries, notifyWatchers } from "./work.js";

const VERDICTS = { right: "Right", wrong: "Not right", unmarked: "Not marked" };

/** Returns the HTML of `element`. With `values`, each live value has its text from there. */
function getMarkup(element, values) {
  const copy = element?.cloneNode(true);
  if (copy && values)
    for (const slot of copy.querySelectorAll("[data-live]")) slot.textContent = values[slot.dataset.live] ?? "…";
  return copy?.innerHTML ?? "";
}

function describeCheck(question, savedFigure) {
  const { verdict } = question.answer;
  if (!verdict || verdict.problem) return "";
  if (question.isRevised)
    return `The question has changed since this was marked ${verdict.is_right ? "right" : "not right"}.`;
  if (!verdict.time) return "Checked in an earlier version of the lesson, which saved no settings and no figure.";
  const settings = verdict.settings ? `the link ?${verdict.settings}` : "no settings in the link";
  const sentences = [`Checked on ${new Date(verdict.time).toLocaleString()}, with ${settings}.`];
  if (question.freshness === "outdated") sentences.push("The settings or the data have changed since.");
  if (question.findFigure())
    sentences.push(savedFigure ? "The figure is as it was then." : "The figure was not saved.");
  return sentences.join(" ");
}

function createQuestionItem(question) {
  const { answer, element, textBox } = question;
  const savedFigure = question.getSavedFigure();
  const values = savedFigure?.values ?? (question.freshness === "current" ? undefined : {});
  const caption = getMarkup(question.findFigure()?.querySelector("figcaption p"), values);
  return {
    kind: "question",
    text: answer.label ?? (textBox && textBox.value !== textBox.defaultValue ? textBox.value : ""),
    markup: getMarkup(element.querySelector(".prompt"), values),
    verdict: VERDICTS[element.dataset.verdict] ?? "Not checked",
    note: describeCheck(question, savedFigure),
    ...(savedFigure?.svg && { figure: { svg: savedFigure.svg, description: savedFigure.description, caption } }),
  };
}

function isCellUsed(cell) {
  const editor = cell?.querySelector("textarea");
  return editor && (editor.value !== editor.defaultValue || cell.querySelector(".output").hasChildNodes());
}

function isFigureUsed(figure) {
  const drawingSlots = figure.querySelectorAll(":scope > :is([data-live=kept-drawing], [data-live=drawing-note])");
  return isCellUsed(figure.querySelector(":scope > .cell")) || [...drawingSlots].some((slot) => slot.textContent);
}

function* createChapterItems(section) {
  yield { kind: "heading", text: section.querySelector("h2").textContent };
  for (const element of section.querySelectorAll("figure, .cell, [data-question]")) {
    if (questions.has(element)) yield createQuestionItem(questions.get(element));
    else if (element.matches("figure") && isFigureUsed(element))
      yield { kind: "figure", text: element.id, markup: `<p>${getMarkup(element.querySelector("figcaption p"))}</p>` };
    else if (element.matches(".cell") && isCellUsed(element)) {
      const output = element.querySelector(".output");
      const note =
        output.hasChildNodes() && output.dataset.outdated ? `Outdated output. ${output.dataset.outdated}` : "";
      yield { kind: "cell", text: element.querySelector("textarea").value, markup: getMarkup(output), note };
    }
  }
}

/** Saved work whose question or cell the lecturer has since removed or replaced. */
function createOrphanItems() {
  const findOrphans = (kind, ids = []) => Object.entries(getEntries(kind)).filter(([id]) => !ids.includes(id));
  const questionNames = [...questions.values()].map((question) => question.name);
  const cellIds = [...document.querySelectorAll(".cell")].map(getCellId);
  const answers = [...findOrphans("answers", questionNames), ...findOrphans("version_1_answers")];
  const cells = [...findOrphans("cells", cellIds), ...findOrphans("version_1_cells")];
  const texts = [
    ...answers.map(([name, answer]) => `${name}: ${answer.label ?? answer.response}`),
    ...cells.map(([, code]) => `${code}`),
  ];
  if (!texts.length) return [];
  return [{ kind: "heading", text: "No longer in the lesson" }, ...texts.map((text) => ({ kind: "cell", text }))];
}

export function saveWork(button) {
  return withProgress(button.parentElement, async () => {
    notifyWatchers();
    await waitForPendingData();
    await Promise.all([...questions.values()].map((question) => question.verify()));
    const sections = [...document.querySelectorAll("[data-chapter]")];
    const items = [...sections.flatMap((section) => [...createChapterItems(section)]), ...createOrphanItems()];
    const score = `${document.querySelectorAll("[data-verdict=right]").length} of ${questions.size} questions right`;
    const about = `${new Date().toLocaleString()} · ${score} · ${location.href}`;
    const page = await lesson.getAttachment({ type: "work", work: { title: document.title, about, items } });
    saveFile("my-work.html", page);
  });
}
