// The panel that shows one asset, with its facts and what it depends on, or all the problems.

import { ask, isXnb } from "./api.js";
import { addressOf, fill, icon, make } from "./dom.js";
import { bytes, number, reason, sentence, splitName } from "./format.js";
import { iconOf, viewOf, WARNING_SIGN } from "./kinds.js";
import { listProblems } from "./problems.js";

/** @import { Asset, Catalog } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Shown } from "./kinds.js" */

const MAX_LINKS = 200;

export class Inspector {
  #panel;
  #leaving = new AbortController();
  /** Tells what is shown from anything else, so that a change elsewhere does not disturb it. */
  #key = "";

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.#panel = panel;
  }

  close() {
    this.#start("");
    fill(this.#panel).hidden = true;
  }

  /** @param {Catalog} catalog */
  showProblems({ problems }) {
    if (!this.#start(JSON.stringify(problems))) return;
    const list = problems.length ? listProblems(problems, true) : notice("No errors and no warnings.");
    this.#present(heading(icon(WARNING_SIGN), "Problems"), make("div", "stage", list));
  }

  /**
   * @param {string} name
   * @param {Catalog} catalog
   */
  async showAsset(name, catalog) {
    const asset = catalog.byName.get(name);
    const users = catalog.assets.filter(({ uses }) => uses.some((used) => used.name === name)).map((user) => user.name);
    const signal = this.#start(JSON.stringify([name, asset ?? catalog.isBusy, users]));
    if (!signal) return;
    const [folder, file] = splitName(name);
    const top = heading(iconOf(asset?.kind ?? "pending"), make("span", "faint", folder), file);
    if (!asset) {
      return this.#present(top, make("div", "stage", notice(catalog.isBusy ? "Working…" : "There is no such asset.")));
    }
    // What was there stays for a moment, so that quick changes do not flicker.
    const wait = setTimeout(
      () => signal.aborted || fill(this.#panel, top, make("div", "stage", notice("Reading…"))),
      150,
    );
    const [shown, facts] = await Promise.all([draw(asset, signal), factsOf(asset, signal)]);
    clearTimeout(wait);
    if (signal.aborted) return;
    const rows = Object.entries({ ...shown.facts, ...facts });
    const list = make("dl", {}, ...rows.flatMap(([label, value]) => [make("dt", {}, label), make("dd", {}, value)]));
    this.#present(
      top,
      asset.problems.length > 0 && listProblems(asset.problems, false),
      make("div", "stage", shown.stage),
      make("div", "tools", ...(shown.tools ?? [])),
      make("div", "about", make("div", {}, make("h2", {}, "Facts"), list), dependencies(asset, users)),
    );
  }

  /**
   * Ends what was shown, unless it has this key.
   * @param {string} key
   */
  #start(key) {
    if (key === this.#key) return null;
    this.#leaving.abort();
    [this.#key, this.#leaving] = [key, new AbortController()];
    Object.assign(this.#panel, { hidden: false, ariaBusy: "true" });
    return this.#leaving.signal;
  }

  /** @param {Child[]} children */
  #present(...children) {
    fill(this.#panel, ...children).ariaBusy = "false";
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
  return make("header", {}, picture, make("h1", "cut", ...title), close);
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 * @returns {Promise<Shown>}
 */
async function draw(asset, signal) {
  const view = viewOf(asset);
  if (!view)
    return {
      stage: notice(asset.kind === "failed" ? "There is nothing to show until this is put right." : "Reading…"),
    };
  return view.show(asset, signal).catch((error) => ({ stage: notice(`This cannot be shown: ${reason(error)}`) }));
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 * @returns {Promise<Record<string, string>>}
 */
async function factsOf({ name, size, shape }, signal) {
  const read = async () => (await ask("facts", name, signal)).json();
  const file = shape ? await read().catch(() => null) : null;
  if (!file) return { "On disk": bytes(size) };
  const { type, ...own } = file.asset;
  if (!isXnb(name)) return { ...rowsOf(own), "On disk": bytes(size) };
  return {
    ...rowsOf(own),
    Type: type.replace(/\b(Microsoft\.Xna\.Framework|System)\.(\w+\.)*/g, ""),
    Target: file.platform ? `${file.platform}, ${file.profile}, XNB ${file.version}` : "Any",
    "On disk":
      bytes(size) +
      (file.compression === "none" ? "" : `, ${file.compression.toUpperCase()} of ${bytes(file.payload_size)}`),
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
