// The grid of assets. Only the cards in sight exist, so the number of assets does not matter.

import { addressOf, saveSoon, state } from "./address.js";
import { fill, make } from "./dom.js";
import { bytes, splitName } from "./format.js";
import { iconOf } from "./kinds.js";
import { worstOf } from "./problems.js";
import { wantThumbnail } from "./thumbnails.js";

/** @import { Asset } from "./api.js" */

const NARROWEST_CARD = 130;
const CARD_HEIGHT = 156;
const MARGIN = 8;

export class Grid {
  #viewport;
  #sheet = make("div");
  /** @type {Asset[]} */
  #assets = [];
  /** @type {Map<string, {element: HTMLElement, leaving: AbortController}>} */
  #cards = new Map();
  /** @type {string | null} The asset that keys move on from. It stays when its view is closed. */
  #cursor = null;
  /** @type {string | null} Where a range that is selected with Shift starts. */
  #anchor = null;
  #columns = 0;
  /** What the state said when the grid last scrolled. */
  #top = 0;
  #scrollTop = 0;

  /** @param {HTMLElement} viewport */
  constructor(viewport) {
    this.#viewport = fill(viewport, this.#sheet);
    viewport.setAttribute("aria-activedescendant", "cursor");
    viewport.addEventListener("scroll", () => {
      // A grid that has become shorter scrolls by itself, and may be as long as before in a moment.
      if (this.#assets.length && viewport.scrollTop !== this.#scrollTop) this.#scrollTo(viewport.scrollTop);
      this.#layOut();
    });
    new ResizeObserver(() => this.#layOut()).observe(viewport);
  }

  /**
   * Shows these assets, scrolled and selected as the state says.
   * @param {Asset[]} assets
   */
  show(assets) {
    const [wasEmpty, isNew] = [this.#assets.length === 0, state.name !== null && state.name !== this.#cursor];
    this.#assets = assets;
    if (assets.length === 0) return this.#layOut();
    if (isNew) this.#cursor = state.name;
    if (state.others.length === 0) this.#anchor = this.#cursor;
    const isPlaced = state.top !== this.#top;
    if (isPlaced || wasEmpty) this.#columns = 0;
    this.#layOut();
    const index = this.#cursorIndex();
    if (!isNew || index < 0 || (isPlaced && state.top > 0)) return;
    const top = this.#topOf(index);
    const least = top + CARD_HEIGHT + 2 * MARGIN - this.#viewport.clientHeight;
    this.#scrollTo(Math.min(Math.max(this.#scrollTop, least), top));
    this.#layOut();
  }

  names() {
    return this.#assets.map(({ name }) => name);
  }

  /**
   * The name that a key leads to. With no view open, any of them first opens the asset that was open last.
   * @param {string} key
   */
  neighbour(key) {
    const [columns, index, count] = [this.#columns, this.#cursorIndex(), this.#assets.length];
    const page = Math.max(Math.floor(this.#viewport.clientHeight / CARD_HEIGHT), 1) * columns;
    const arrows = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    const step = { ...arrows, Enter: 0, PageUp: -page, PageDown: page, Home: -count, End: count }[key];
    if (step === undefined) return undefined;
    const isFresh = (index < 0 || !state.name) && !["Home", "End"].includes(key);
    const next = isFresh ? (index < 0 ? Math.ceil(this.#scrollTop / CARD_HEIGHT) * columns : index) : index + step;
    return this.#assets[key in arrows && !isFresh ? next : Math.min(Math.max(next, 0), count - 1)]?.name;
  }

  /**
   * The names from where the selection started.
   * @param {string} name
   */
  rangeTo(name) {
    const names = this.names();
    const [start, end] = [names.indexOf(this.#anchor ?? name), names.indexOf(name)];
    return start < 0 ? [name] : names.slice(Math.min(start, end), Math.max(start, end) + 1);
  }

  #cursorIndex() {
    return this.#assets.findIndex(({ name }) => name === this.#cursor);
  }

  /** @param {number} index */
  #topOf(index) {
    return Math.floor(index / this.#columns) * CARD_HEIGHT;
  }

  /** @param {number} pixels */
  #scrollTo(pixels) {
    if (this.#viewport.scrollTop !== pixels) this.#viewport.scrollTop = pixels;
    this.#scrollTop = this.#viewport.scrollTop;
    this.#top = state.top = (this.#scrollTop / CARD_HEIGHT) * this.#columns;
    saveSoon();
  }

  /**
   * When the number of columns changes, the card that was open last stays where it is if it is in sight, and otherwise
   * the first one that is.
   * @param {number} columns
   */
  #arrange(columns) {
    const [index, old] = [this.#cursorIndex(), this.#columns];
    const offset = old && index >= 0 ? this.#topOf(index) - this.#scrollTop : Infinity;
    this.#columns = columns;
    this.#sheet.style.height = `${Math.ceil(this.#assets.length / columns) * CARD_HEIGHT + 2 * MARGIN}px`;
    if (columns === old || this.#assets.length === 0) return;
    const isInSight = offset > -CARD_HEIGHT && offset < this.#viewport.clientHeight;
    this.#scrollTo(isInSight ? this.#topOf(index) - offset : Math.round((state.top / columns) * CARD_HEIGHT));
  }

  #layOut() {
    const room = this.#viewport.clientWidth - 2 * MARGIN;
    if (room <= 0) return;
    const columns = Math.max(Math.floor(room / NARROWEST_CARD), 1);
    const [width, selected] = [Math.floor(room / columns), new Set([state.name, ...state.others])];
    this.#arrange(columns);
    const { scrollTop, clientHeight } = this.#viewport;
    const start = Math.max(Math.floor(scrollTop / CARD_HEIGHT) - 1, 0) * columns;
    const end = (Math.ceil((scrollTop + clientHeight) / CARD_HEIGHT) + 1) * columns;

    const earlier = this.#cards;
    this.#cards = new Map();
    const elements = this.#assets.slice(start, end).map((asset, offset) => {
      const key = `${asset.version} ${asset.kind} ${worstOf(asset.problems)}`;
      const card = earlier.get(key) ?? makeCard(asset);
      earlier.delete(key);
      this.#cards.set(key, card);
      const [row, column] = [Math.floor((start + offset) / columns), (start + offset) % columns];
      Object.assign(card.element.style, {
        left: `${MARGIN + column * width}px`,
        top: `${MARGIN + row * CARD_HEIGHT}px`,
        width: `${width}px`,
        height: `${CARD_HEIGHT}px`,
      });
      card.element.ariaSelected = String(selected.has(asset.name));
      card.element.id = asset.name === this.#cursor ? "cursor" : "";
      return card.element;
    });
    for (const { element, leaving } of earlier.values()) {
      leaving.abort();
      element.remove();
    }
    // A card that is already in place is left alone, or it would lose the focus.
    elements.forEach((element, index) => {
      const present = this.#sheet.children.item(index);
      if (present !== element) this.#sheet.insertBefore(element, present);
    });
  }
}

/** @param {Asset} asset */
function makeCard(asset) {
  const [folder, file] = splitName(asset.name);
  const thumbnail = make("div", "thumbnail", iconOf(asset.kind));
  const element = make(
    "a",
    { className: "card", href: addressOf(asset.name), title: asset.name, role: "option", tabIndex: -1 },
    thumbnail,
    make("span", "cut", file, make("span", "folder faint", folder.slice(0, -1))),
    make("span", "caption faint", make("span", "cut", asset.caption), asset.kind === "failed" ? "failed" : bytes(asset.size)),
  );
  const severity = worstOf(asset.problems);
  Object.assign(element.dataset, { kind: asset.kind }, severity && { severity });
  const leaving = new AbortController();
  wantThumbnail(asset, leaving.signal, (picture) => fill(thumbnail, picture));
  return { element, leaving };
}
