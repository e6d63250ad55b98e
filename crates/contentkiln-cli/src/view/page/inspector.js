// The panel that shows one asset, with its facts and what it depends on, or all the problems, or the files to add.

import { addressOf, state, viewSettings } from "./address.js";
import { ask, isXnb } from "./api.js";
import { byId, fill, icon, keepingFocus, make } from "./dom.js";
import { bytes, number, reason, sentence, splitName } from "./format.js";
import { iconOf, viewOf, WARNING_SIGN } from "./kinds.js";
import { listProblems, stoppersIn } from "./problems.js";

/** @import { Asset, Catalog } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Shown } from "./kinds.js" */

const MAX_LINKS = 200;

/** The parts whose scrolling is kept. */
const SCROLLERS = [".stage", ".tools", ".about", ".listing", ".source"];

export class Inspector {
  #panel;
  #leaving = new AbortController();
  /** Tells what is shown from anything else, so that a change elsewhere does not disturb it. */
  #key = "";
  /** @type {object | null} The settings of the visit that was last begun. */
  #visit = null;
  #wantsFocus = false;

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.#panel = panel;
  }

  close() {
    if (this.#start("")) this.#present([]);
    this.#panel.hidden = true;
  }

  /** Gives the keys to the view, as soon as there is one. */
  focus() {
    this.#wantsFocus = this.#panel.ariaBusy === "true";
    const target = this.#panel.querySelector(".stage canvas[tabindex]:not([hidden])") ?? this.#panel.querySelector(".stage");
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }

  /** @param {Catalog} catalog */
  showProblems({ problems }) {
    if (!this.#start(JSON.stringify(problems))) return;
    const list = problems.length ? listProblems(problems, true) : notice("No errors and no warnings.");
    this.#present([heading(icon(WARNING_SIGN), "Problems"), make("div", "stage", list)]);
  }

  /**
   * Shows elements that their owner keeps up to date.
   * @param {Node} picture
   * @param {string} title
   * @param {Node[]} parts
   */
  showPanel(picture, title, ...parts) {
    if (this.#start(title)) this.#present([heading(picture, title), ...parts]);
  }

  /**
   * @param {string} name
   * @param {Catalog} catalog
   */
  async showAsset(name, catalog) {
    const [asset, stoppers, isNewVisit] = [catalog.byName.get(name), stoppersIn(catalog), this.#visit !== state.view];
    const users = catalog.assets.filter(({ uses }) => uses.some((used) => used.name === name)).map((user) => user.name);
    // An effect may be drawn on any picture.
    const pictures = asset?.shape === "shading" && catalog.assets.map(({ shape, version }) => shape === "image" && version);
    const signal = this.#start(JSON.stringify([name, asset ?? catalog.isBusy, users, stoppers, pictures]));
    if (!signal) return;
    const [folder, file] = splitName(name);
    const top = heading(iconOf(asset?.kind ?? "pending"), make("span", "faint", folder), file);
    if (!asset) {
      const why = stoppers.length ? listProblems(stoppers, false) : notice(catalog.isBusy ? "Working…" : "There is no such asset.");
      return this.#present([top, make("div", "stage", why)]);
    }
    // What was there stays for a moment, so that quick changes do not flicker. After a rebuild it stays throughout.
    const wait = setTimeout(() => {
      if (isNewVisit && !signal.aborted) this.#present([top, make("div", "stage", notice("Reading…"))], null, true);
    }, 150);
    const [shown, header] = await Promise.all([draw(asset, signal, catalog), fileOf(asset, signal)]);
    clearTimeout(wait);
    if (signal.aborted) return;
    const rows = Object.entries({ ...shown.facts, ...factsOf(asset, header, shown.hiddenFacts ?? []) });
    const list = make("dl", {}, ...rows.flatMap(([label, value]) => [make("dt", {}, label), make("dd", {}, value)]));
    const view = [
      top,
      asset.problems.length > 0 && listProblems(asset.problems, false),
      make("div", "stage", ...[shown.stage].flat()),
      make("div", "tools", ...(shown.tools ?? [])),
    ];
    const about = make("div", "about", make("div", {}, make("h2", {}, "Facts"), list), dependencies(asset, users));
    this.#present(view, Object.assign(about, { tabIndex: 0 }));
  }

  /**
   * Ends what was shown, unless it has this key and is of this visit.
   * @param {string} key
   */
  #start(key) {
    if (key === this.#key && state.view === this.#visit) return null;
    this.#leaving.abort();
    [this.#key, this.#visit, this.#leaving, this.#wantsFocus] = [key, state.view, new AbortController(), false];
    Object.assign(this.#panel, { hidden: false, ariaBusy: "true" });
    byId("details").hidden = !state.name;
    return this.#leaving.signal;
  }

  /**
   * @param {Child[]} view
   * @param {Child} [about]
   * @param {boolean} [isBusy] Whether this only holds the place of what is being read.
   */
  #present(view, about, isBusy = false) {
    const hasLostFocus = keepingFocus(this.#panel, () => {
      const stage = fill(byId("view"), ...view).querySelector(".stage");
      // A stage that scrolls takes the arrow keys.
      if (stage instanceof HTMLElement) stage.tabIndex = stage.querySelector("canvas[tabindex]") ? -1 : 0;
      fill(byId("about"), about);
    });
    this.#panel.ariaBusy = String(isBusy);
    if (hasLostFocus || this.#wantsFocus) this.focus();
    if (about || !state.name) this.#keepScrolling();
  }

  #keepScrolling() {
    const { scrolled } = viewSettings({ scrolled: /** @type {Record<string, number[]>} */ ({}) });
    for (const selector of SCROLLERS) {
      const element = this.#panel.querySelector(selector);
      if (!(element instanceof HTMLElement)) continue;
      element.scrollTo(scrolled[selector]?.[0] ?? 0, scrolled[selector]?.[1] ?? 0);
      element.onscroll = () => (scrolled[selector] = [element.scrollLeft, element.scrollTop]);
    }
  }
}

/** @param {string} text */
const notice = (text) => make("p", "notice", text);

/**
 * @param {Node} picture
 * @param {Child[]} title
 */
function heading(picture, ...title) {
  const close = make(
    "a",
    { className: "close", href: "#", title: "Close", ariaLabel: "Close" },
    icon("M6 6l12 12M18 6 6 18"),
  );
  return make("header", {}, picture, make("h1", {}, ...title), close);
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 * @param {Catalog} catalog
 * @returns {Promise<Shown>}
 */
async function draw(asset, signal, catalog) {
  const view = viewOf(asset);
  if (!view)
    return {
      stage: notice(asset.kind === "failed" ? "There is nothing to show until this is put right." : "Reading…"),
    };
  return view.show(asset, signal, catalog).catch((error) => ({ stage: notice(`This cannot be shown: ${reason(error)}`) }));
}

/**
 * What `kiln info` says of it, if anything.
 * @param {Asset} asset
 * @param {AbortSignal} signal
 */
async function fileOf({ name, shape }, signal) {
  const read = async () => (await ask("facts", name, signal)).json();
  return shape ? read().catch(() => null) : null;
}

/**
 * @param {Asset} asset
 * @param {Awaited<ReturnType<typeof fileOf>>} file
 * @param {string[]} hidden
 * @returns {Record<string, string>}
 */
function factsOf({ name, size }, file, hidden) {
  const onDisk = size < 1024 ? bytes(size) : `${bytes(size)} (${number(size)} bytes)`;
  const { type, ...own } = file?.asset ?? {};
  for (const fact of [...hidden, "damage"]) delete own[fact];
  if (!file || !isXnb(name)) return { ...rowsOf(own), "On disk": onDisk };
  return {
    ...rowsOf(own),
    Type: type.replace(/\b(Microsoft\.Xna\.Framework|System)\.(\w+\.)*/g, ""),
    Target: file.platform ? `${file.platform}, ${file.profile}, XNB\u00A0${file.version}` : "Any",
    "On disk": onDisk + (file.compression === "none" ? "" : `, ${file.compression.toUpperCase()} of ${bytes(file.payload_size)}`),
  };
}

/**
 * A kind's facts by their labels, with those of a group side by side.
 * @param {Record<string, unknown>} facts
 * @returns {Record<string, string>}
 */
function rowsOf(facts) {
  /** @type {(value: unknown) => string} */
  const show = (value) => {
    if (typeof value === "number") return number(value);
    if (Array.isArray(value)) return value.map(show).join(", ");
    if (typeof value !== "object" || !value) return String(value);
    return Object.entries(value)
      .map(([name, member]) => `${name.replaceAll("_", " ")} ${show(member)}`)
      .join(", ");
  };
  return Object.fromEntries(Object.entries(facts).map(([name, value]) => [sentence(name), show(value)]));
}

/**
 * @param {Asset} asset
 * @param {string[]} users
 */
function dependencies({ sources, uses }, users) {
  const link = (/** @type {string} */ name) => make("a", { href: addressOf(name) }, splitName(name).join(""));
  const groups = Object.entries({
    "Built from": sources.map((source) => make("span", {}, source)),
    Uses: uses.map(({ written, name }) => (name ? link(name) : make("span", "missing", `${written} (not found)`))),
    "Used by": users.map(link),
  }).filter(([, items]) => items.length > 0);
  const sections = groups.flatMap(([label, items]) => [
    make("h2", {}, label),
    make(
      "ul",
      {},
      ...items.slice(0, MAX_LINKS).map((item) => make("li", {}, item)),
      items.length > MAX_LINKS && make("li", "faint", `and ${number(items.length - MAX_LINKS)} more`),
    ),
  ]);
  return make("div", {}, ...sections);
}
