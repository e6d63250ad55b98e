// Turns input into changes of the state, and keeps the side bar, the grid and the inspector in step with it.

import { followAddress, go, state, targetOf } from "./address.js";
import { followCatalog } from "./api.js";
import { byId, fill, isTyping, make } from "./dom.js";
import { Adding } from "./editing/adding.js";
import { canEdit, Project } from "./editing/project.js";
import { SettingsForm } from "./editing/settings.js";
import { bytes, counted, number, totalSize } from "./format.js";
import { Grid } from "./grid.js";
import { Inspector } from "./inspector.js";
import { listProblems, stoppersIn } from "./problems.js";
import { showSidebar } from "./sidebar.js";
import { showConnection, showProblemCount } from "./status.js";

/** @import { Catalog } from "./api.js" */

const search = /** @type {HTMLInputElement} */ (byId("search"));
const order = /** @type {HTMLSelectElement} */ (byId("order"));
const grid = new Grid(byId("grid"));
const inspector = new Inspector(byId("inspector"));
const project = canEdit ? new Project(showEditing) : null;
const form = project && new SettingsForm(byId("settings"), project, removeSelected);
const adding = project && new Adding(project, () => catalog);

/** @type {Catalog} */
let catalog = { title: "", isBusy: true, assets: [], byName: new Map(), problems: [] };

const selected = () => (state.name ? [state.name, ...state.others] : []);

function show() {
  if (search.value !== state.search) search.value = state.search;
  order.value = state.order;
  // The grid's width, and so which cards are in sight, follows from whether the inspector is open.
  if (state.panel === "problems") inspector.showProblems(catalog);
  else if (state.panel === "add" && adding) inspector.showPanel(...adding.parts);
  else if (state.name) inspector.showAsset(state.name, catalog);
  else inspector.close();
  list();
  showProblemCount(catalog.problems);
  showSidebar(byId("kinds"), catalog, (kind) => go({ kind, top: 0 }));
  project?.look({ assets: selected(), unlisted: state.panel === "add" });
  showEditing();
}

function showEditing() {
  form?.show(selected(), catalog);
  if (state.panel === "add") adding?.show();
}

function list() {
  const words = state.search.toLowerCase().replaceAll("\\", "/").split(/\s+/);
  const assets = catalog.assets.filter(
    ({ kind, keywords }) => (!state.kind || kind === state.kind) && words.every((word) => keywords.includes(word)),
  );
  if (state.order === "size") assets.sort((one, other) => other.size - one.size);
  grid.show(assets);
  const chosen = state.others.length ? ` · ${number(selected().length)} selected` : "";
  byId("count").textContent = `${counted(assets.length, "asset")} · ${bytes(totalSize(assets))}${chosen}`;
  fill(byId("empty"), ...(assets.length ? [] : whyEmpty())).hidden = assets.length > 0;
}

function whyEmpty() {
  const stoppers = stoppersIn(catalog);
  if (stoppers.length) {
    const isShownBeside = state.panel === "problems" || state.name !== null;
    return [make("p", {}, "Nothing can be shown until this is put right."), !isShownBeside && listProblems(stoppers, false)];
  }
  if (catalog.isBusy) return [make("p", {}, "Working…")];
  if (catalog.assets.length) return [make("p", {}, "Nothing matches.")];
  return [make("p", {}, canEdit ? "The project has no items yet. Drop files here." : "There are no assets here.")];
}

/**
 * Opens an asset. Going on from one to the next by key is no step for Back.
 * @param {string} name
 * @param {string[]} others
 * @param {boolean} isStep
 */
function open(name, others, isStep) {
  go({ panel: "", name, others: canEdit ? others.filter((other) => other !== name) : [] }, isStep || !state.name);
}

function close() {
  go({ panel: "", name: null, others: [] });
  byId("grid").focus();
}

async function removeSelected() {
  if (state.name && (await project?.edit({ action: "remove", assets: selected() }))) close();
}

/**
 * @param {string} name
 * @param {MouseEvent} click
 */
function clickCard(name, { ctrlKey, metaKey, shiftKey }) {
  const rest = selected().filter((other) => other !== name);
  if (shiftKey) open(name, grid.rangeTo(name), true);
  else if (!ctrlKey && !metaKey) open(name, [], true);
  else if (!selected().includes(name)) open(name, rest, true);
  else if (rest.length) open(rest[0], rest, true);
  else close();
  byId("grid").focus({ preventScroll: true });
}

/**
 * Says whether the key meant something.
 * @param {KeyboardEvent} event
 */
function pressInGrid({ key, shiftKey, ctrlKey, metaKey }) {
  if (ctrlKey || metaKey) {
    const all = grid.names();
    if (key !== "a" || !canEdit || all.length === 0) return false;
    open(state.name && all.includes(state.name) ? state.name : all[0], all, true);
    return true;
  }
  const next = grid.neighbour(key);
  if (next) open(next, shiftKey ? grid.rangeTo(next) : [], false);
  if (next && key === "Enter") inspector.focus();
  else if (next) byId("grid").focus();
  else if (key === "Delete") removeSelected();
  return Boolean(next) || key === "Delete";
}

/**
 * Says whether the key meant something.
 * @param {KeyboardEvent} event
 */
function press(event) {
  const { key, target, shiftKey } = event;
  const isCommand = event.ctrlKey || event.metaKey;
  const isOpen = Boolean(state.name || state.panel);
  if (target === byId("grid") || (target === document.body && !isOpen)) {
    if (pressInGrid(event)) return true;
  }
  if (target === search && ["Enter", "ArrowDown"].includes(key) && grid.names().length) {
    open(grid.names()[0], [], false);
    byId("grid").focus();
  } else if (isTyping(target)) return false;
  else if (isCommand && project && ["z", "y"].includes(key.toLowerCase())) {
    project.edit({ action: key.toLowerCase() === "z" && !shiftKey ? "undo" : "redo" });
  } else if (key === "/" && !isCommand) search.select();
  else if (key === "Escape" && isOpen) close();
  else return false;
  return true;
}

search.addEventListener("input", () => go({ search: search.value, top: 0 }, false));
order.addEventListener("change", () => go({ order: order.value, top: 0 }));
addEventListener("keydown", (event) => {
  if (!event.altKey && !event.defaultPrevented && press(event)) event.preventDefault();
});
// A link says only what to open. The rest of the state stays.
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link) return;
  const [target, isCard] = [targetOf(link.hash), link.matches(".card")];
  if ((event.ctrlKey || event.metaKey || event.shiftKey) && !(isCard && canEdit)) return;
  event.preventDefault();
  if (isCard && target.name) return clickCard(target.name, event);
  if (!target.name && !target.panel) return close();
  go({ ...target, others: [] });
  inspector.focus();
});

followAddress(show);
followCatalog((latest) => {
  const isFirst = catalog.isBusy && !latest.isBusy && !location.hash;
  catalog = latest;
  document.title = `${catalog.title} · ContentKiln`;
  byId("title").textContent = catalog.title;
  project?.refresh();
  if (isFirst && catalog.assets.length === 1) go({ name: catalog.assets[0].name }, false);
  else show();
}, showConnection);
