// Holds what is chosen, and keeps the side bar, the grid and the inspector in step with it.

import { followCatalog } from "./api.js";
import { addressOf, byId } from "./dom.js";
import { bytes, counted, totalSize } from "./format.js";
import { Grid } from "./grid.js";
import { Inspector } from "./inspector.js";
import { showSidebar } from "./sidebar.js";

/** @import { Catalog } from "./api.js" */

const search = /** @type {HTMLInputElement} */ (byId("search"));
const order = /** @type {HTMLSelectElement} */ (byId("order"));
const grid = new Grid(byId("grid"));
const inspector = new Inspector(byId("inspector"));

/** @type {Catalog} */
let catalog = { title: "", isBusy: true, assets: [], byName: new Map(), problems: [] };
/** @type {string | null} */
let chosenKind = null;

function list() {
  const words = search.value.toLowerCase().replaceAll("\\", "/").split(/\s+/);
  const assets = catalog.assets.filter(({ name, kind, caption, sources }) => {
    const text = `${name} ${kind} ${caption} ${sources[0] ?? ""}`.toLowerCase();
    return (!chosenKind || kind === chosenKind) && words.every((word) => text.includes(word));
  });
  if (order.value === "size") assets.sort((one, other) => other.size - one.size);
  grid.show(assets);
  byId("count").textContent = `${counted(assets.length, "asset")} · ${bytes(totalSize(assets))}`;
  const whyEmpty = catalog.isBusy
    ? "Working…"
    : catalog.assets.length
      ? "Nothing matches."
      : "There are no assets here.";
  Object.assign(byId("empty"), { hidden: assets.length > 0, textContent: whyEmpty });
  showSidebar(byId("kinds"), catalog, chosenKind, (kind) => {
    chosenKind = kind;
    listFromTop();
  });
}

function listFromTop() {
  byId("grid").scrollTop = 0;
  list();
}

function chosenName() {
  try {
    return location.hash.startsWith("#/") ? decodeURIComponent(location.hash.slice(2)) : null;
  } catch {
    return null;
  }
}

function inspect() {
  const name = chosenName();
  if (location.hash === "#problems") inspector.showProblems(catalog);
  else if (name) inspector.showAsset(name, catalog);
  else inspector.close();
  grid.select(name);
}

search.addEventListener("input", listFromTop);
order.addEventListener("change", listFromTop);
addEventListener("hashchange", inspect);
addEventListener("keydown", (event) => {
  const isInControl = event.target instanceof Element && event.target.matches("input, textarea, select, audio, video");
  const entersGrid = event.target === search && ["Enter", "ArrowDown"].includes(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey || (isInControl && !entersGrid)) return;
  const next = entersGrid ? grid.first() : grid.neighbour(event.key);
  if (next) {
    byId("grid").focus();
    location.replace(addressOf(next.name));
  } else if (event.key === "/") search.select();
  else if (event.key === "Escape") location.hash = "";
  else return;
  event.preventDefault();
});

followCatalog(
  (latest) => {
    const isFirst = catalog.isBusy && !latest.isBusy && !location.hash;
    catalog = latest;
    document.title = `${catalog.title} · ContentKiln`;
    byId("title").textContent = catalog.title;
    if (isFirst && catalog.assets.length === 1) location.replace(addressOf(catalog.assets[0].name));
    if (isFirst && catalog.assets.length === 0 && catalog.problems.length) location.replace("#problems");
    list();
    inspect();
  },
  (isConnected) => {
    const live = catalog.isBusy ? ["busy", "Working…"] : ["live", "Following changes"];
    const [className, textContent] = isConnected ? live : ["lost", "kiln view has stopped"];
    if (byId("status").className !== className) Object.assign(byId("status"), { className, textContent });
  },
);
