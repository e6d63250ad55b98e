// Errors and warnings.

import { addressOf } from "./address.js";
import { make } from "./dom.js";
import { number } from "./format.js";

/** @import { Catalog, Problem } from "./api.js" */

const MAX_SHOWN = 500;

/** @param {Problem[]} problems */
export function worstOf(problems) {
  return problems.some(({ severity }) => severity === "error") ? "error" : problems.at(0)?.severity;
}

/**
 * The errors that leave nothing to show, such as a mistake in the project.
 * @param {Catalog} catalog
 */
export const stoppersIn = ({ assets, problems }) => (assets.length ? [] : problems.filter(({ severity }) => severity === "error"));

/**
 * @param {Problem[]} problems
 * @param {boolean} namesAssets
 */
export function listProblems(problems, namesAssets) {
  const errorsFirst = problems.toSorted((one, other) => one.severity.localeCompare(other.severity));
  const cards = errorsFirst
    .slice(0, MAX_SHOWN)
    .map(({ asset, severity, message, hint, place, excerpt }) =>
      make(
        "div",
        `problem ${severity}`,
        make("p", {}, make("b", {}, severity), message),
        excerpt && markColumn(...excerpt),
        hint && make("p", {}, `Hint: ${hint}`),
        make("p", "faint", place, namesAssets && asset && make("a", { href: addressOf(asset) }, place && " → ", asset)),
      ),
    );
  const unshown = problems.length - cards.length;
  return make("div", "problems", ...cards, unshown > 0 && make("p", "faint", `And ${number(unshown)} more.`));
}

/**
 * @param {string} before
 * @param {string} after
 */
function markColumn(before, after) {
  const word = after.match(/^.[\w.]*/u)?.[0] ?? "";
  return make("pre", {}, before.trimStart(), make("mark", {}, word), after.slice(word.length));
}
