// The kinds of asset to choose from, the way to the problems, and what takes the room.

import { state } from "./address.js";
import { fill, icon, keepingFocus, make } from "./dom.js";
import { canEdit } from "./editing/project.js";
import { bytes, number, totalSize } from "./format.js";
import { iconOf, kindsAmong, lookOf, PLUS_SIGN, WARNING_SIGN } from "./kinds.js";
import { worstOf } from "./problems.js";

/** @import { Catalog } from "./api.js" */

const FOUR_SQUARES = "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z";

/**
 * @param {HTMLElement} element
 * @param {Catalog} catalog
 * @param {(kind: string | null) => void} onChoose
 */
export function showSidebar(element, { assets, problems }, onChoose) {
  const chosen = state.kind;
  const groups = kindsAmong(assets).map((kind) => {
    const members = assets.filter((asset) => asset.kind === kind);
    return { ...lookOf(kind), kind, count: members.length, size: totalSize(members) };
  });
  /** @type {(kind: string | null, picture: Node, label: string, count: number) => HTMLElement} */
  const row = (kind, picture, label, count) => {
    const properties = { className: "row", title: label, ariaLabel: label, ariaPressed: String(kind === chosen) };
    return make("button", { ...properties, onclick: () => onChoose(kind) }, picture, make("span", {}, label), make("span", {}, number(count)));
  };
  const largest = groups.filter(({ size }) => size > 0).sort((one, other) => other.size - one.size);
  const listed = groups.filter(({ kind, count }) => count > 0 || kind === chosen);
  const toProblems = { className: `row ${worstOf(problems) ?? ""}`, href: "#problems", title: "Problems" };
  const toAdding = { className: "row", href: "#add", title: "Add files" };
  const children = [
    row(null, icon(FOUR_SQUARES), "Everything", assets.length),
    ...listed.map(({ kind, label, count }) => row(kind, iconOf(kind), label, count)),
    make("a", toProblems, icon(WARNING_SIGN), make("span", {}, "Problems"), make("span", {}, number(problems.length))),
    canEdit && make("a", toAdding, icon(PLUS_SIGN), make("span", {}, "Add files"), make("span")),
    largest.length > 0 && make("h2", {}, "Size on disk"),
    make("div", "bar", ...largest.map(({ colour, size }) => swatch(colour, size))),
    ...largest.map(({ colour, label, size }) =>
      make("div", "row share", swatch(colour, 0), label, make("span", {}, bytes(size))),
    ),
  ];
  keepingFocus(element, () => fill(element, ...children));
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
