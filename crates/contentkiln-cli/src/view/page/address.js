// All that the user has chosen. It is kept in the page's address, so a reload, Back or a link brings it back.

/**
 * @typedef {object} State
 * @property {"" | "problems" | "add"} panel What is open, if no asset is.
 * @property {string | null} name The open asset.
 * @property {string[]} others The assets that are selected with it.
 * @property {string} search
 * @property {string | null} kind
 * @property {string} order
 * @property {number} top How many assets have scrolled out of the grid.
 * @property {Record<string, unknown>} view The settings of what is open. Another visit has another object.
 */

/** Safari allows 100 changes of the address in ten seconds. */
const SAVE_MS = 150;

/** @type {State} */
export const state = read();
/** @type {Map<string, string>} The defaults of the view's settings, which the address leaves out. */
const usual = new Map();
let onChange = () => {};
let saving = 0;

/**
 * A link to an asset.
 * @param {string} name
 */
export const addressOf = (name) => `#/${encodeURIComponent(name).replaceAll("%2F", "/")}`;

/**
 * What a link, or the start of an address, opens.
 * @param {string} hash
 * @returns {Pick<State, "panel" | "name">}
 */
export function targetOf(hash) {
  const [path] = hash.slice(1).split("?");
  try {
    if (path.startsWith("/")) return { panel: "", name: decodeURIComponent(path.slice(1)) };
  } catch {
    // A mistyped escape names no asset.
  }
  return { panel: path === "problems" || path === "add" ? path : "", name: null };
}

/** @returns {State} */
function read() {
  const query = new URLSearchParams(location.hash.replace(/^[^?]*/, ""));
  /** @type {State["view"]} */
  let view = {};
  try {
    view = { ...JSON.parse(query.get("view") ?? "{}") };
  } catch {
    // An address that was cut short still opens its asset.
  }
  return {
    ...targetOf(location.hash),
    others: query.getAll("with"),
    search: query.get("search") ?? "",
    kind: query.get("kind"),
    order: query.get("order") === "size" ? "size" : "name",
    top: Number(query.get("top")) || 0,
    view,
  };
}

function written() {
  const { panel, name, others, search, kind, order, top, view } = state;
  const changed = Object.entries(view).filter(([key, value]) => JSON.stringify(value) !== usual.get(key));
  const parts = [
    ["search", search],
    ["kind", kind ?? ""],
    ["order", order === "name" ? "" : order],
    ["top", top ? String(Number(top.toFixed(3))) : ""],
    ...others.map((other) => ["with", other]),
    ["view", changed.length ? JSON.stringify(Object.fromEntries(changed)) : ""],
  ];
  const query = String(new URLSearchParams(parts.filter(([, value]) => value)));
  return `${name ? addressOf(name) : `#${panel}`}${query && `?${query}`}`;
}

function save() {
  clearTimeout(saving);
  saving = 0;
  if (written() !== (location.hash || "#")) history.replaceState(null, "", written());
}

/** For a change of the state that no input of the user's comes with. */
export function saveSoon() {
  saving ||= setTimeout(save, SAVE_MS);
}

/**
 * Changes the state, and shows the result.
 * @param {Partial<State>} changes
 * @param {boolean} [isStep] Whether Back returns to the state before.
 */
export function go(changes, isStep = true) {
  if (isStep) save();
  const { panel, name } = state;
  Object.assign(state, changes);
  if (state.panel !== panel || state.name !== name) {
    state.view = {};
    usual.clear();
  }
  if (isStep && written() !== (location.hash || "#")) history.pushState(null, "", written());
  saveSoon();
  onChange();
}

/**
 * The open view's settings, which it may change in place. They must be what JSON can hold, and last until something
 * else is opened.
 * @template {Record<string, unknown>} Settings
 * @param {Settings} defaults
 */
export function viewSettings(defaults) {
  const sortOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value);
  for (const [key, value] of Object.entries(defaults)) {
    usual.set(key, JSON.stringify(value));
    const fits = key in state.view && (value === null || sortOf(state.view[key]) === sortOf(value));
    if (!fits) state.view[key] = value;
  }
  return /** @type {Settings} */ (state.view);
}

/** @param {() => void} listener */
export function followAddress(listener) {
  onChange = listener;
  addEventListener("popstate", () => {
    Object.assign(state, read());
    usual.clear();
    listener();
  });
  for (const type of ["input", "change", "click", "keydown", "pointerup", "wheel", "scroll", "toggle"]) {
    addEventListener(type, saveSoon, { capture: true, passive: true });
  }
}
