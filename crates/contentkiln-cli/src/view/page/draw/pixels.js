// Fetches the pixels of textures, and turns them into something to draw.

import { ask, isXnb } from "../api.js";
import { surface } from "../dom.js";

/** @import { Asset } from "../api.js" */

/** Block compression lets a colour stray this far above its alpha. */
const TOLERANCE = 40;

/**
 * The values as they are stored.
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {{level?: number, layer?: number, fit?: number}} [options]
 */
export async function loadPixels(name, signal, options = {}) {
  const buffer = await (await ask("pixels", name, signal, options)).arrayBuffer();
  const header = new DataView(buffer);
  return new ImageData(new Uint8ClampedArray(buffer, 8), header.getUint32(0, true), header.getUint32(4, true));
}

/**
 * An XNB file does not say so, but a premultiplied colour is never brighter than its alpha.
 * @param {string} name
 * @param {ImageData} pixels
 */
export function looksPremultiplied(name, { data }) {
  let brighter = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (Math.max(data[at], data[at + 1], data[at + 2]) > data[at + 3] + TOLERANCE && data[at + 3] > 0) brighter += 1;
  }
  return isXnb(name) && brighter <= data.length / 400;
}

/**
 * @param {ImageData} pixels
 * @param {boolean} isPremultiplied
 * @param {string} [channels] `RGBA`, `RGB`, or one channel to show as grey.
 */
export function toCanvas({ data, width, height }, isPremultiplied, channels = "RGBA") {
  const shown = data.slice();
  const single = channels.length === 1 ? "RGBA".indexOf(channels) : -1;
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3];
    if (single >= 0) shown[at] = shown[at + 1] = shown[at + 2] = data[at + single];
    if (channels !== "RGBA") shown[at + 3] = 255;
    else if (isPremultiplied && alpha > 0 && alpha < 255) {
      for (let channel = at; channel < at + 3; channel += 1) shown[channel] = (data[channel] * 255) / alpha;
    }
  }
  const context = surface(width, height);
  context.putImageData(new ImageData(shown, width, height), 0, 0);
  return context.canvas;
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {{fit?: number}} [options]
 */
export async function loadPicture(name, signal, options) {
  const pixels = await loadPixels(name, signal, options);
  return toCanvas(pixels, looksPremultiplied(name, pixels));
}

/**
 * The textures that an asset uses, by its own spelling of their names. Those that fail are left out.
 * @param {Asset} asset
 * @param {(string | null)[]} wanted
 * @param {AbortSignal} signal
 * @param {{fit?: number}} [options]
 */
export async function loadUsedPictures(asset, wanted, signal, options) {
  /** @type {Map<string, HTMLCanvasElement>} */
  const pictures = new Map();
  for (const { written, name } of asset.uses) {
    const picture = name && wanted.includes(written) && (await loadPicture(name, signal, options).catch(() => null));
    if (picture) pictures.set(written, picture);
  }
  signal.throwIfAborted();
  return pictures;
}

/**
 * Squares that keep their size on the screen.
 * @param {CanvasRenderingContext2D} context
 * @param {number} zoom
 */
export function checkers(context, zoom) {
  const tile = surface(16, 16);
  tile.fillStyle = "#2a2d34";
  tile.fillRect(0, 0, 16, 16);
  tile.fillStyle = "#363a43";
  for (const corner of [0, 8]) tile.fillRect(corner, corner, 8, 8);
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tile.canvas, "repeat"));
  pattern.setTransform({ a: 1 / zoom, d: 1 / zoom });
  return pattern;
}
