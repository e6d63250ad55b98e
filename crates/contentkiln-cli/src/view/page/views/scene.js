// Flat scenes: layers of sprites, outlines and labels.

import { preview } from "../api.js";
import { memory, surface, toggle } from "../dom.js";
import { board } from "../draw/board.js";
import { loadUsedPictures } from "../draw/pixels.js";

/** @import { Asset } from "../api.js" */
/** @import { Place } from "../draw/board.js" */
/** @import { View } from "../kinds.js" */

/**
 * @typedef {{texture: string, area: number[], source: number[] | null, isTiled: boolean}} Sprite
 * @typedef {{corners: number[][], description: string}} Outline
 * @typedef {{text: string, x: number, y: number, height: number}} Label
 * @typedef {{name: string, colour: string, sprites: Sprite[], outlines: Outline[], labels: Label[]}} Layer
 * @typedef {Awaited<ReturnType<typeof load>>} Scene
 */

const MISSING_TEXTURE = "#ff737340";

const freshSettings = () => ({
  hidden: /** @type {Set<string>} */ (new Set()),
  isTiled: true,
  place: /** @type {Place | null} */ (null),
});
const settingsOf = memory(freshSettings);

/** @type {View["show"]} */
export async function show(asset, signal) {
  const [scene, settings] = [await load(asset, signal), settingsOf(asset.name)];
  const probe = surface(1, 1);
  const { canvas, redraw, tools } = board(
    {
      size: () => [scene.width, scene.height],
      draw: (context, zoom) => draw(context, zoom, scene, settings),
      describe(x, y) {
        const outlines = scene.layers.flatMap((layer) => (settings.hidden.has(layer.name) ? [] : layer.outlines));
        const description = outlines.findLast(({ path }) => probe.isPointInPath(path, x, y))?.description;
        return `${Math.round(x)},${Math.round(y)}${description ? `: ${description}` : ""}`;
      },
    },
    settings,
    signal,
  );
  const layerToggles = scene.layers.map(({ name, colour }) => {
    const onChange = (/** @type {boolean} */ isShown) => {
      if (isShown) settings.hidden.delete(name);
      else settings.hidden.add(name);
      redraw();
    };
    return toggle(name, !settings.hidden.has(name), onChange, colour);
  });
  const tiling = toggle("Tiled", settings.isTiled, (isTiled) => {
    settings.isTiled = isTiled;
    redraw();
  });
  const hasTiling = scene.layers.some(({ sprites }) => sprites.some(({ isTiled }) => isTiled));
  return { stage: canvas, tools: [...layerToggles, hasTiling && tiling, ...tools] };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  const [scene, context] = [await load(asset, signal), surface(256, 192)];
  const zoom = Math.min(256 / scene.width, 192 / scene.height);
  context.setTransform(zoom, 0, 0, zoom, 128 - (scene.width * zoom) / 2, 96 - (scene.height * zoom) / 2);
  draw(context, zoom, scene, freshSettings());
  return context.canvas;
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 */
async function load(asset, signal) {
  /** @type {{width: number, height: number, layers: Layer[]}} */
  const scene = await preview(asset, signal);
  const layers = scene.layers.map((layer) => ({ ...layer, outlines: layer.outlines.map(withPath) }));
  const wanted = layers.flatMap(({ sprites }) => sprites.map(({ texture }) => texture));
  return { ...scene, layers, textures: await loadUsedPictures(asset, wanted, signal) };
}

/** @param {Outline} outline */
function withPath({ corners, description }) {
  const path = new Path2D();
  for (const [x, y] of corners) path.lineTo(x, y);
  path.closePath();
  return { path, description };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} zoom
 * @param {Scene} scene
 * @param {ReturnType<typeof freshSettings>} settings
 */
function draw(context, zoom, scene, settings) {
  context.fillStyle = "#232a38";
  context.fillRect(0, 0, scene.width, scene.height);
  for (const { name, colour, sprites, outlines, labels } of scene.layers) {
    if (settings.hidden.has(name)) continue;
    drawSprites(context, sprites, scene.textures, settings.isTiled);
    Object.assign(context, { lineWidth: 1.25 / zoom, strokeStyle: colour, fillStyle: `${colour}22` });
    for (const { path } of outlines) {
      context.fill(path);
      context.stroke(path);
    }
    Object.assign(context, { fillStyle: colour, textBaseline: "top" });
    for (const { text, x, y, height } of labels) {
      context.font = `${height}px sans-serif`;
      context.fillText(text, x, y);
    }
  }
}

/**
 * Edges are moved to whole pixels of the screen, or seams would show between neighbours.
 * @param {CanvasRenderingContext2D} context
 * @param {Sprite[]} sprites
 * @param {Scene["textures"]} textures
 * @param {boolean} allowsTiling
 */
function drawSprites(context, sprites, textures, allowsTiling) {
  const view = context.getTransform();
  const snap = (/** @type {number} */ x, /** @type {number} */ y) =>
    [x * view.a + view.e, y * view.d + view.f].map(Math.round);
  context.resetTransform();
  for (const { texture, area, source, isTiled } of sprites) {
    const [x, y, width, height] = area;
    const [[left, top], [right, bottom]] = [snap(x, y), snap(x + width, y + height)];
    const picture = textures.get(texture);
    if (picture && !(isTiled && allowsTiling)) {
      const [fromX, fromY, fromWidth, fromHeight] = source ?? [0, 0, picture.width, picture.height];
      context.drawImage(picture, fromX, fromY, fromWidth, fromHeight, left, top, right - left, bottom - top);
      continue;
    }
    const pattern = picture && context.createPattern(picture, "repeat");
    pattern?.setTransform({ a: (right - left) / width, d: (bottom - top) / height, e: left, f: top });
    context.fillStyle = pattern ?? MISSING_TEXTURE;
    context.fillRect(left, top, right - left, bottom - top);
  }
  context.setTransform(view);
}
