// Trees of values, such as game data. Rows are made when their branch opens, a page at a time.

import { preview } from "../api.js";
import { make, memory } from "../dom.js";
import { counted, number } from "../format.js";

/** @import { View } from "../kinds.js" */

/**
 * @typedef {{literal?: string, items?: Value[], members?: [string, Value][]}} Other
 * @typedef {string | Other} Value
 */

const PAGE = 200;
const ROWS_OPEN_AT_FIRST = 40;
const LONGEST_TEXT = 2000;
const LARGEST_FOR_THUMBNAIL = 256 << 10;

/** Whether each branch is open, by its path. */
const openedIn = memory(() => /** @type {Map<string, boolean>} */ (new Map()));

/** @type {View["show"]} */
export async function show(asset, signal) {
  /** @type {Value} */
  const root = await preview(asset, signal);
  const opened = openedIn(asset.name);
  if (opened.size === 0) openFirstRows(root, opened);
  const tree = make("div", "tree");
  if (childrenOf(root).length) addRows(tree, childrenOf(root), "", opened);
  else tree.append(row("", root, "", opened));
  return { stage: tree };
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
function brief(value) {
  if (typeof value === "string") return `"${value.slice(0, LONGEST_TEXT)}"${value.length > LONGEST_TEXT ? "…" : ""}`;
  if (value.items) return counted(value.items.length, "item");
  const [key, type] = value.members?.[0] ?? [];
  if (key === "$type" && typeof type === "string") return type;
  return value.literal ?? counted(value.members?.length ?? 0, "member");
}

/**
 * Opens the highest branches that fit on about a screen.
 * @param {Value} root
 * @param {Map<string, boolean>} opened
 */
function openFirstRows(root, opened) {
  const queue = [{ path: "", value: root }];
  let rows = 0;
  for (const { path, value } of queue) {
    const children = childrenOf(value);
    if (rows + children.length > ROWS_OPEN_AT_FIRST) continue;
    rows += children.length;
    opened.set(path, true);
    queue.push(...children.map(([key, child]) => ({ path: `${path}/${key}`, value: child })));
  }
}

/**
 * @param {HTMLElement} parent
 * @param {[string, Value][]} children
 * @param {string} path
 * @param {Map<string, boolean>} opened
 */
function addRows(parent, children, path, opened) {
  parent.append(...children.slice(0, PAGE).map(([key, value]) => row(key, value, `${path}/${key}`, opened)));
  if (children.length <= PAGE) return;
  const more = parent.appendChild(make("button", {}, `${number(children.length - PAGE)} more…`));
  more.onclick = () => {
    more.remove();
    addRows(parent, children.slice(PAGE), path, opened);
  };
}

/**
 * @param {string} key
 * @param {Value} value
 * @param {string} path
 * @param {Map<string, boolean>} opened
 */
function row(key, value, path, opened) {
  const look = typeof value === "string" ? "string" : value.literal ? "literal" : "faint";
  const label = [key && make("span", "key", key), make("span", look, brief(value))];
  if (typeof value === "string" || !(value.items ?? value.members)?.length) return make("div", "leaf", ...label);
  const branch = make("details", { open: opened.get(path) ?? false }, make("summary", {}, ...label));
  const grow = () => {
    if (branch.open && branch.childElementCount === 1) addRows(branch, childrenOf(value), path, opened);
  };
  branch.ontoggle = () => {
    opened.set(path, branch.open);
    grow();
  };
  grow();
  return branch;
}
