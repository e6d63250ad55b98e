// The grid of assets. Only the cards in sight exist, so the number of assets does not matter.

import { addressOf, fill, make } from "./dom.js";
import { bytes, splitName } from "./format.js";
import { iconOf } from "./kinds.js";
import { worstOf } from "./problems.js";
import { wantThumbnail } from "./thumbnails.js";

/** @import { Asset } from "./api.js" */

const NARROWEST_CARD = 136;
const CARD_HEIGHT = 156;
const MARGIN = 8;

export class Grid {
  #viewport;
  #sheet = make("div");
  /** @type {Asset[]} */
  #assets = [];
  /** @type {Map<string, {element: HTMLElement, leaving: AbortController}>} */
  #cards = new Map();
  /** @type {string | null} */
  #selected = null;
  #columns = 1;

  /** @param {HTMLElement} viewport */
  constructor(viewport) {
    this.#viewport = fill(viewport, this.#sheet);
    viewport.addEventListener("scroll", () => this.#layOut());
    new ResizeObserver(() => this.#layOut()).observe(viewport);
  }

  /** @param {Asset[]} assets */
  show(assets) {
    this.#assets = assets;
    this.#layOut();
  }

  /**
   * Marks an asset, and scrolls to it if it was not marked before.
   * @param {string | null} name
   */
  select(name) {
    const isNew = name !== this.#selected;
    this.#selected = name;
    this.#layOut();
    const index = this.#selectedIndex();
    if (!isNew || index < 0) return;
    const top = Math.floor(index / this.#columns) * CARD_HEIGHT;
    const least = top + CARD_HEIGHT + 2 * MARGIN - this.#viewport.clientHeight;
    this.#viewport.scrollTop = Math.min(Math.max(this.#viewport.scrollTop, least), top);
  }

  first() {
    return this.#assets.at(0);
  }

  /**
   * The asset that an arrow key leads to.
   * @param {string} key
   */
  neighbour(key) {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.#columns, ArrowDown: this.#columns }[key];
    const index = this.#selectedIndex();
    if (!step) return undefined;
    return index < 0 ? this.first() : this.#assets[index + step];
  }

  #selectedIndex() {
    return this.#assets.findIndex(({ name }) => name === this.#selected);
  }

  #layOut() {
    const room = this.#viewport.clientWidth - 2 * MARGIN;
    const columns = (this.#columns = Math.max(Math.floor(room / NARROWEST_CARD), 1));
    const width = Math.floor(room / columns);
    this.#sheet.style.height = `${Math.ceil(this.#assets.length / columns) * CARD_HEIGHT + 2 * MARGIN}px`;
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
      card.element.ariaCurrent = String(asset.name === this.#selected);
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
    { className: "card", href: addressOf(asset.name), title: asset.name },
    thumbnail,
    make("span", "cut", file, make("span", "folder faint", folder.slice(0, -1))),
    make(
      "span",
      "cut faint",
      [asset.caption, asset.kind === "failed" ? "failed" : bytes(asset.size)].filter(Boolean).join(" · "),
    ),
  );
  const severity = worstOf(asset.problems);
  Object.assign(element.dataset, { kind: asset.kind }, severity && { severity });
  const leaving = new AbortController();
  wantThumbnail(asset, leaving.signal, (picture) => fill(thumbnail, picture));
  return { element, leaving };
}
