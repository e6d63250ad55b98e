// Trees of values, such as game data. Rows are made when their branch opens, a page at a time.

import { viewSettings } from "../address.js";
import { preview } from "../api.js";
import { fill, make } from "../dom.js";
import { counted, number } from "../format.js";

/** @import { View } from "../kinds.js" */

/**
 * @typedef {{literal?: string, items?: Value[], members?: [string, Value][]}} Other
 * @typedef {string | Other} Value
 * @typedef {{settings: ReturnType<typeof freshSettings>, openAtFirst: Set<string>}} Folds
 */

const PAGE = 200;
const ROWS_OPEN_AT_FIRST = 40;
/** Longer text is folded. */
const LONGEST_TEXT = 2000;
/** A branch with no more numbers than this, such as a vector, is summed up by them. */
const MOST_IN_A_LINE = 4;
const LARGEST_FOR_THUMBNAIL = 256 << 10;

const freshSettings = () => ({
  find: "",
  /** @type {Record<string, boolean>} Whether the user left a branch open, by its path. */
  open: {},
  /** @type {Record<string, number>} How many of a branch's rows the user has asked for. */
  rows: {},
});

/** @type {WeakMap<object, Set<string>>} By a visit's settings, so that a rebuild opens and closes nothing. */
const firstOpened = new WeakMap();

/** @type {View["show"]} */
export async function show(asset, signal) {
  const settings = viewSettings(freshSettings());
  /** @type {Value} */
  const root = await preview(asset, signal);
  const folds = { settings, openAtFirst: firstOpened.get(settings) ?? highestBranches(root) };
  firstOpened.set(settings, folds.openAtFirst);
  const [tree, count] = [make("div", "tree"), make("output")];
  const find = make("input", { type: "search", value: settings.find, placeholder: "Find names and values" });
  const list = () => {
    const words = settings.find.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length ? matchesIn(root, words) : null;
    count.value = found ? `${number(found.length)} found` : "";
    const rows = found ?? childrenOf(root);
    if (found || rows.length) addRows(fill(tree), rows, found ? "found" : "", folds);
    else fill(tree, row("", root, "", folds));
  };
  find.ariaLabel = find.placeholder;
  find.oninput = () => {
    settings.find = find.value;
    list();
  };
  list();
  return { stage: tree, tools: [find, count] };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  if (asset.size > LARGEST_FOR_THUMBNAIL) return null;
  const root = await preview(asset, signal);
  const lines = childrenOf(root)
    .slice(0, 8)
    .map(([key, value]) => `${key} ${brief(value)}`.slice(0, 40));
  return make("pre", {}, lines.join("\n") || brief(root).slice(0, 40));
}

/**
 * @param {Value} value
 * @returns {[string, Value][]}
 */
function childrenOf(value) {
  if (typeof value === "string") return [];
  return value.members ?? value.items?.map((item, index) => [String(index), item]) ?? [];
}

/** @param {Value} value */
const literalOf = (value) => (typeof value === "string" ? undefined : value.literal);

/** @param {Value} value */
function isOneLine(value) {
  const members = typeof value === "string" ? [] : (value.members ?? []);
  return members.length > 0 && members.length <= MOST_IN_A_LINE && members.every(([, member]) => literalOf(member));
}

/** @param {Value} value */
function brief(value) {
  if (typeof value === "string") return `"${value.slice(0, LONGEST_TEXT)}"${value.length > LONGEST_TEXT ? "…" : ""}`;
  if (value.items) return counted(value.items.length, "item");
  if (isOneLine(value)) return childrenOf(value).map(([key, member]) => `${key} ${literalOf(member)}`).join(", ");
  const [key, type] = value.members?.[0] ?? [];
  if (key === "$type" && typeof type === "string") return type;
  return value.literal ?? counted(value.members?.length ?? 0, "member");
}

/**
 * The highest values that have every word in their path or their text, each under its path.
 * @param {Value} root
 * @param {string[]} words
 */
function matchesIn(root, words) {
  /** @type {[string, Value][]} */
  const found = [];
  /** @type {(path: string, value: Value) => void} */
  const search = (path, value) => {
    const text = `${path} ${typeof value === "string" ? value : (value.literal ?? "")}`.toLowerCase();
    if (words.every((word) => text.includes(word))) found.push([path, value]);
    else for (const [key, child] of childrenOf(value)) search(path ? `${path}/${key}` : key, child);
  };
  search("", root);
  return found;
}

/**
 * The paths of those that fit on about a screen.
 * @param {Value} root
 */
function highestBranches(root) {
  const [queue, paths] = [[{ path: "", value: root }], new Set([""])];
  let rows = 0;
  for (const { path, value } of queue) {
    const children = childrenOf(value);
    if (rows + children.length > ROWS_OPEN_AT_FIRST || children.length === 0 || (path && isOneLine(value))) continue;
    rows += children.length;
    paths.add(path);
    queue.push(...children.map(([key, child]) => ({ path: `${path}/${key}`, value: child })));
  }
  return paths;
}

/**
 * @param {HTMLElement} parent
 * @param {[string, Value][]} children
 * @param {string} path
 * @param {Folds} folds
 * @param {number} [start] How many it has already.
 */
function addRows(parent, children, path, folds, start = 0) {
  const end = Number(folds.settings.rows[path]) || PAGE;
  for (const [key, value] of children.slice(start, end)) parent.append(row(key, value, `${path}/${key}`, folds));
  if (children.length <= end) return;
  const more = parent.appendChild(make("button", {}, `${number(children.length - end)} more…`));
  more.onclick = () => {
    folds.settings.rows[path] = end + PAGE;
    addRows(parent, children, path, folds, end);
    /** @type {HTMLElement | null} */ (parent.closest(".stage"))?.focus({ preventScroll: true });
    more.remove();
  };
}

/**
 * @param {string} key
 * @param {Value} value
 * @param {string} path
 * @param {Folds} folds
 */
function row(key, value, path, folds) {
  const look = typeof value === "string" ? "string" : value.literal || isOneLine(value) ? "literal" : "faint";
  const label = [key && make("span", "key", key), make("span", look, brief(value))];
  const isBranch = typeof value === "string" ? value.length > LONGEST_TEXT : (value.items ?? value.members)?.length;
  if (!isBranch) return make("div", "leaf", ...label);
  const isOpen = () => folds.settings.open[path] ?? folds.openAtFirst.has(path);
  const branch = make("details", { open: isOpen() }, make("summary", {}, ...label));
  const grow = () => {
    if (!branch.open || branch.childElementCount > 1) return;
    if (typeof value === "string") branch.append(make("div", "leaf string", value));
    else addRows(branch, childrenOf(value), path, folds);
  };
  branch.ontoggle = () => {
    if (branch.open !== isOpen()) folds.settings.open[path] = branch.open;
    grow();
  };
  grow();
  return branch;
}
