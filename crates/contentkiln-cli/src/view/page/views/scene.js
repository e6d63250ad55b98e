// Flat scenes: layers of sprites, outlines and labels.

import { viewSettings } from "../address.js";
import { preview } from "../api.js";
import { surface, toggle } from "../dom.js";
import { board } from "../draw/board.js";
import { clock, stepAt } from "../draw/clock.js";
import { loadUsedPictures } from "../draw/pixels.js";
import { drawSprites, tintable } from "../draw/sprites.js";

/** @import { Asset } from "../api.js" */
/** @import { Place } from "../draw/board.js" */
/** @import { Frame, Sprite } from "../draw/sprites.js" */
/** @import { View } from "../kinds.js" */

/**
 * @typedef {{corners: number[][], description: string, isOpen: boolean}} Outline
 * @typedef {{text: string, x: number, y: number, height: number}} Label
 * @typedef {{sprites: Sprite[], outlines: Outline[], labels: Label[]}} Contents
 * @typedef {{name: string, colour: string, isHidden: boolean} & Contents} Layer
 * @typedef {Awaited<ReturnType<typeof load>>} Scene
 */

const freshSettings = () => ({
  /** What the user has chosen for the layers of each name. */
  shown: /** @type {[string, boolean][]} */ ([]),
  isTiled: true,
  isPlaying: true,
  place: /** @type {Place | null} */ (null),
});

/** @type {View["show"]} */
export async function show(asset, signal) {
  const [settings, scene] = [viewSettings(freshSettings()), await load(asset, signal)];
  const probe = surface(1, 1);
  const { now, redrawIn, control } = clock(settings, () => redraw(), signal);
  const { elements, redraw, tools } = board(
    {
      size: () => [scene.width, scene.height],
      draw: (context, zoom) => redrawIn(draw(context, zoom, scene, settings, now())),
      describe(x, y) {
        const outlines = scene.layers.flatMap((layer) => (isShown(layer, settings) ? layer.outlines : []));
        const description = outlines.findLast(({ path }) => probe.isPointInPath(path, x, y))?.description;
        return `${Math.round(x)},${Math.round(y)}${description ? `: ${description}` : ""}`;
      },
    },
    settings,
    signal,
  );
  const layerToggles = [...new Map(scene.layers.map((layer) => [layer.name, layer])).values()].map((layer) => {
    const onChange = (/** @type {boolean} */ isChecked) => {
      settings.shown = [...new Map(settings.shown).set(layer.name, isChecked)];
      redraw();
    };
    return toggle(layer.name, isShown(layer, settings), onChange, layer.colour);
  });
  const tiling = toggle("Tiled", settings.isTiled, (isTiled) => {
    settings.isTiled = isTiled;
    redraw();
  });
  const hasTiling = scene.layers.some(({ sprites }) => sprites.some(({ isTiled }) => isTiled));
  return { stage: elements, tools: [...layerToggles, hasTiling && tiling, scene.animations.length > 0 && control, ...tools] };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  const [scene, context] = [await load(asset, signal), surface(256, 192)];
  const zoom = Math.min(256 / scene.width, 192 / scene.height);
  context.setTransform(zoom, 0, 0, zoom, 128 - (scene.width * zoom) / 2, 96 - (scene.height * zoom) / 2);
  draw(context, zoom, scene, freshSettings(), 0);
  return context.canvas;
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 */
async function load(asset, signal) {
  /** @type {{width: number, height: number, background: string | null, layers: Layer[], animations?: Frame[][]}} */
  const scene = await preview(asset, signal);
  const layers = scene.layers.map((layer) => ({ ...layer, outlines: layer.outlines.map(withPath) }));
  const animations = scene.animations ?? [];
  const wanted = new Set([...layers.flatMap(({ sprites }) => sprites), ...animations.flat()].map(({ texture }) => texture));
  return { ...scene, layers, animations, pictures: tintable(await loadUsedPictures(asset, [...wanted], signal)) };
}

/** @param {Outline} outline */
function withPath({ corners, description, isOpen }) {
  const path = new Path2D();
  for (const [x, y] of corners) path.lineTo(x, y);
  if (!isOpen) path.closePath();
  return { path, description, isOpen };
}

/**
 * @param {{name: string, isHidden: boolean}} layer
 * @param {ReturnType<typeof freshSettings>} settings
 */
const isShown = ({ name, isHidden }, { shown }) => shown.find(([own]) => own === name)?.[1] ?? !isHidden;

/**
 * Gives the milliseconds for which the picture stays as it is.
 * @param {CanvasRenderingContext2D} context
 * @param {number} zoom
 * @param {Scene} scene
 * @param {ReturnType<typeof freshSettings>} settings
 * @param {number} time
 */
function draw(context, zoom, scene, settings, time) {
  const playing = scene.animations.map((frames) => stepAt(frames, time));
  const frames = playing.map(({ step }) => step);
  context.fillStyle = scene.background ?? "#232a38";
  context.fillRect(0, 0, scene.width, scene.height);
  for (const { colour, sprites, outlines, labels } of scene.layers.filter((layer) => isShown(layer, settings))) {
    drawSprites(context, sprites, scene.pictures, frames, settings.isTiled);
    Object.assign(context, { lineWidth: 1.25 / zoom, strokeStyle: colour, fillStyle: `${colour}22` });
    for (const { path, isOpen } of outlines) {
      if (!isOpen) context.fill(path);
      context.stroke(path);
    }
    Object.assign(context, { fillStyle: colour, textBaseline: "top" });
    for (const { text, x, y, height } of labels) {
      context.font = `${height}px sans-serif`;
      context.fillText(text, x, y);
    }
  }
  return playing.reduce((soonest, { left }) => Math.min(soonest, left), Infinity);
}
