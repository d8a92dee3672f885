// Usage: node convert-tex.mjs TEMML_MODULE DIRECTORY
// Reads [tex, isDisplay] pairs from DIRECTORY/input.json, and writes {mathml} or {error} for each to output.json.
// @ts-check

// @ts-expect-error Node's type declarations are not installed.
import { readFileSync, writeFileSync } from "node:fs";
// @ts-expect-error
import { argv } from "node:process";
// @ts-expect-error
import { pathToFileURL } from "node:url";

const [modulePath, directory] = argv.slice(2);
const { default: temml } = await import(pathToFileURL(modulePath).href);

/** Common commands that Temml lacks. */
const MACROS = {
  "\\DeclareMathOperator": "\\@ifstar\\declareLimitsOperator\\declareOperator",
  "\\declareOperator": "\\def#1{\\operatorname{#2}}",
  "\\declareLimitsOperator": "\\def#1{\\operatorname*{#2}}",
  // Temml predefines names that LaTeX leaves free, such as \R, so \newcommand must be able to replace them.
  "\\newcommand": "\\def#1{}\\renewcommand{#1}",
  "\\mathds": "\\mathbb",
  "\\mathbbm": "\\mathbb",
};
/** Temml's output for a `\\` that is outside any environment in display mode. */
const IGNORED_LINE_BREAK = "<mo></mo>";

/**
 * @param {string} tex
 * @param {boolean} displayMode
 * @returns {string}
 */
function renderTex(tex, displayMode) {
  return temml.renderToString(tex, { displayMode, throwOnError: true, macros: { ...MACROS } });
}

/** @param {[string, boolean]} expression */
function convertExpression([tex, isDisplay]) {
  try {
    const mathml = renderTex(tex, isDisplay);
    if (!isDisplay || !mathml.includes(IGNORED_LINE_BREAK)) return { mathml };
    return { mathml: renderTex(`\\begin{gathered}${tex}\n\\end{gathered}`, true) };
  } catch (error) {
    // Temml throws a TypeError for some truncated input, such as `x^`.
    const isParseError = error instanceof Error && error.name === "ParseError";
    return { error: isParseError ? error.message : "An argument is missing after a command, a ^ or a _" };
  }
}

const expressions = JSON.parse(readFileSync(`${directory}/input.json`, "utf8"));
writeFileSync(`${directory}/output.json`, JSON.stringify(expressions.map(convertExpression)));
