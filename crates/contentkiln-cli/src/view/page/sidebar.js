// The kinds of asset to choose from, the way to the problems, and what takes the room.

import { fill, icon, make } from "./dom.js";
import { bytes, number, totalSize } from "./format.js";
import { iconOf, kindsAmong, lookOf, WARNING_SIGN } from "./kinds.js";
import { worstOf } from "./problems.js";

/** @import { Catalog } from "./api.js" */

const FOUR_SQUARES = "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z";

/**
 * @param {HTMLElement} element
 * @param {Catalog} catalog
 * @param {string | null} chosen
 * @param {(kind: string | null) => void} onChoose
 */
export function showSidebar(element, { assets, problems }, chosen, onChoose) {
  const groups = kindsAmong(assets).map((kind) => {
    const members = assets.filter((asset) => asset.kind === kind);
    return { ...lookOf(kind), kind, count: members.length, size: totalSize(members) };
  });
  /** @type {(kind: string | null, picture: Node, label: string, count: number) => HTMLElement} */
  const row = (kind, picture, label, count) => {
    const properties = { className: "row", ariaPressed: String(kind === chosen), onclick: () => onChoose(kind) };
    return make("button", properties, picture, label, make("span", {}, number(count)));
  };
  const largest = groups.filter(({ size }) => size > 0).sort((one, other) => other.size - one.size);
  const listed = groups.filter(({ kind, count }) => count > 0 || kind === chosen);
  const toProblems = { className: `row ${worstOf(problems) ?? ""}`, href: "#problems" };
  const hadFocus = element.contains(document.activeElement);
  fill(
    element,
    row(null, icon(FOUR_SQUARES), "Everything", assets.length),
    ...listed.map(({ kind, label, count }) => row(kind, iconOf(kind), label, count)),
    make("a", toProblems, icon(WARNING_SIGN), "Problems", make("span", {}, number(problems.length))),
    largest.length > 0 && make("h2", {}, "Size on disk"),
    make("div", "bar", ...largest.map(({ colour, size }) => swatch(colour, size))),
    ...largest.map(({ colour, label, size }) =>
      make("div", "row share", swatch(colour, 0), label, make("span", {}, bytes(size))),
    ),
  );
  if (hadFocus) /** @type {HTMLElement | null} */ (element.querySelector("[aria-pressed=true]"))?.focus();
}

/**
 * @param {string} colour
 * @param {number} share
 */
function swatch(colour, share) {
  const element = make("i");
  Object.assign(element.style, { background: colour, flexGrow: share });
  return element;
}
