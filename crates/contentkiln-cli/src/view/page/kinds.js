// The name and look of each category of asset, and the view of each shape of preview.

import { icon } from "./dom.js";
import { sentence } from "./format.js";
import * as effect from "./views/effect.js";
import * as font from "./views/font.js";
import * as image from "./views/image.js";
import * as media from "./views/media.js";
import * as mesh from "./views/mesh.js";
import * as scene from "./views/scene.js";
import * as sheet from "./views/sheet.js";
import * as text from "./views/text.js";
import * as tree from "./views/tree.js";

/** @import { Asset, Catalog, Shape } from "./api.js" */
/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Shown
 * @property {Node | Node[]} stage
 * @property {Child[]} [tools]
 * @property {Record<string, string>} [facts]
 * @property {string[]} [hiddenFacts] Those of its kind's that the stage shows better.
 *
 * @typedef {object} View
 * @property {(asset: Asset, signal: AbortSignal, catalog: Catalog) => Promise<Shown>} show The signal ends the showing too.
 * @property {(asset: Asset, signal: AbortSignal) => Promise<Element | null>} [thumbnail]
 */

export const WARNING_SIGN = "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2";
export const PLUS_SIGN = "M12 5v14M5 12h14";

/** @type {Record<Shape, View>} */
const VIEWS = {
  image,
  font,
  mesh,
  scene,
  sprites: sheet,
  sound: media,
  video: { show: media.showVideo },
  tree,
  text,
  shading: effect,
};

/** @param {Asset} asset */
export const viewOf = ({ shape }) => (shape ? VIEWS[shape] : null);

/** @typedef {{label: string, colour: string, outline: string}} Look */

/** @type {Record<string, Look>} In the order of the side bar. */
const LOOKS = {
  texture: {
    label: "Textures",
    colour: "#ff8a47",
    outline: "M4 4h16v16H4zM4 17l5-6 5 6 2-2 4 4M15.5 8.5h.2",
  },
  sprites: { label: "Sprite sheets", colour: "#ffab70", outline: "M3 8h13v13H3zM8 8V3h13v13h-5M8 12v5l4-2.5z" },
  map: { label: "Tile maps", colour: "#8fd6a8", outline: "M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16" },
  font: { label: "Fonts", colour: "#f2c14e", outline: "M5 7V4h14v3M12 4v16M9 20h6" },
  sound: { label: "Sounds", colour: "#6fd08c", outline: "M4 10v4M8 6v12M12 3v18M16 8v8M20 11v2" },
  song: {
    label: "Songs",
    colour: "#4fd1c5",
    outline: "M9 18V5l11-2v13M9 18a3 3 0 1 1 0-.1M20 16a3 3 0 1 1 0-.1",
  },
  video: { label: "Videos", colour: "#e88ad0", outline: "M3 5h18v14H3zM10 9v6l5-3z" },
  model: {
    label: "Models",
    colour: "#6cb2ff",
    outline: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  },
  terrain: { label: "Terrain", colour: "#b5cf6b", outline: "M2 19 9 6l4 7 3-4 6 10z" },
  vehicle: {
    label: "Vehicles",
    colour: "#ff7d9c",
    outline: "M5 17H2V6h12v11H9M14 9h4l4 4v4h-2M9 17a2 2 0 1 1 0-.1M20 17a2 2 0 1 1 0-.1",
  },
  level: { label: "Levels", colour: "#b69cff", outline: "M3 20h18V9h-6v6H9v-3H3zM6 7h4" },
  effect: {
    label: "Effects",
    colour: "#7fdcf0",
    outline: "M12 3l2.5 6.5L21 12l-6.5 2.5L12 21l-2.5-6.5L3 12l6.5-2.5z",
  },
  data: { label: "Data", colour: "#d9b38c", outline: "M9 4H7v6l-3 2 3 2v6h2M15 4h2v6l3 2-3 2v6h-2" },
  save: { label: "Saves", colour: "#8fd3b6", outline: "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-6h8v6" },
  file: { label: "Other files", colour: "#979ba5", outline: "M6 3h8l5 5v13H6zM14 3v5h5" },
  failed: { label: "Failed", colour: "#ff7373", outline: "M6 3h8l5 5v13H6zM10 11l5 5M15 11l-5 5" },
  pending: { label: "Not read yet", colour: "#5d616b", outline: "M6 12h.2M12 12h.2M18 12h.2" },
};

const CUSTOM_COLOUR = "#c9a0ff";
const CUSTOM_OUTLINE = "M12 3l9 9-9 9-9-9zM12 12h.2";

/**
 * @param {string} kind
 * @returns {Look}
 */
export function lookOf(kind) {
  if (Object.hasOwn(LOOKS, kind)) return LOOKS[kind];
  return { label: sentence(kind), colour: CUSTOM_COLOUR, outline: CUSTOM_OUTLINE };
}

/**
 * A builder's own categories, and then the stock ones.
 * @param {Asset[]} assets
 */
export function kindsAmong(assets) {
  const custom = new Set(assets.map(({ kind }) => kind).filter((kind) => !Object.hasOwn(LOOKS, kind)));
  return [...[...custom].sort(), ...Object.keys(LOOKS)];
}

/** @param {string} kind */
export const iconOf = (kind) => icon(lookOf(kind).outline, lookOf(kind).colour);
