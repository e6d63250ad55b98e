// Levels: their pictures, with the outlines of their bodies on top.

import { preview } from "../api.js";
import { memory, surface, toggle } from "../dom.js";
import { board } from "../draw/board.js";
import { loadUsedPictures } from "../draw/pixels.js";
import { number } from "../format.js";

/** @import { Asset } from "../api.js" */
/** @import { Place } from "../draw/board.js" */
/** @import { View } from "../kinds.js" */

/**
 * @typedef {{corners: number[][], mass: number, isStatic: boolean}} Body
 * @typedef {{texture: string, x: number, y: number, width: number, height: number}} Picture
 * @typedef {Awaited<ReturnType<typeof load>>} Level
 */

const [STATIC, LOOSE, MISSING] = ["#6cb2ff", "#ffd166", "#ff737340"];

const freshSettings = () => ({
  pictures: true,
  fixed: true,
  loose: true,
  isTiled: true,
  place: /** @type {Place | null} */ (null),
});
const settingsOf = memory(freshSettings);

/** @type {View["show"]} */
export async function show(asset, signal) {
  const [level, settings] = [await load(asset, signal), settingsOf(asset.name)];
  const probe = surface(1, 1);
  const { canvas, redraw, tools } = board(
    {
      size: () => [level.width, level.height],
      draw: (context, zoom) => draw(context, zoom, level, settings),
      describe(x, y) {
        const body = level.bodies.findLast(({ outline }) => probe.isPointInPath(outline, x, y));
        return `${Math.round(x)},${Math.round(y)}${body ? `: mass ${number(body.mass)}` : ""}`;
      },
    },
    settings,
    signal,
  );
  /** @type {(label: string, key: "pictures" | "fixed" | "loose" | "isTiled", colour?: string) => HTMLElement} */
  const setting = (label, key, colour) => {
    const onChange = (/** @type {boolean} */ checked) => {
      settings[key] = checked;
      redraw();
    };
    return toggle(label, settings[key], onChange, colour);
  };
  const fixed = level.bodies.filter(({ isStatic }) => isStatic).length;
  return {
    stage: canvas,
    tools: [
      setting("Pictures", "pictures"),
      setting("Tiled", "isTiled"),
      setting("Static bodies", "fixed", STATIC),
      setting("Loose bodies", "loose", LOOSE),
      ...tools,
    ],
    facts: {
      Size: `${level.width} × ${level.height}`,
      Bodies: `${number(fixed)} static, ${number(level.bodies.length - fixed)} loose`,
      Pictures: number(level.pictures.length),
    },
  };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  const [level, context] = [await load(asset, signal), surface(256, 192)];
  const zoom = Math.min(256 / level.width, 192 / level.height);
  context.setTransform(zoom, 0, 0, zoom, 128 - (level.width * zoom) / 2, 96 - (level.height * zoom) / 2);
  draw(context, zoom, level, freshSettings());
  return context.canvas;
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 */
async function load(asset, signal) {
  /** @type {{width: number, height: number, bodies: Body[], pictures: Picture[]}} */
  const level = await preview(asset, signal);
  const bodies = level.bodies.map((body) => {
    const outline = new Path2D();
    for (const [x, y] of body.corners) outline.lineTo(x, y);
    outline.closePath();
    return { ...body, outline };
  });
  const textures = await loadUsedPictures(
    asset,
    level.pictures.map(({ texture }) => texture),
    signal,
  );
  return { ...level, bodies, textures };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} zoom
 * @param {Level} level
 * @param {ReturnType<typeof freshSettings>} settings
 */
function draw(context, zoom, level, settings) {
  context.fillStyle = "#232a38";
  context.fillRect(0, 0, level.width, level.height);
  if (settings.pictures) drawPictures(context, level, settings.isTiled);
  context.lineWidth = 1.25 / zoom;
  for (const { outline, isStatic } of level.bodies) {
    if (!(isStatic ? settings.fixed : settings.loose)) continue;
    context.strokeStyle = isStatic ? STATIC : LOOSE;
    context.fillStyle = `${context.strokeStyle}22`;
    context.fill(outline);
    context.stroke(outline);
  }
}

/**
 * Edges are moved to whole pixels of the screen, or seams would show between neighbours.
 * @param {CanvasRenderingContext2D} context
 * @param {Level} level
 * @param {boolean} isTiled
 */
function drawPictures(context, { pictures, textures }, isTiled) {
  const view = context.getTransform();
  const snap = (/** @type {number} */ x, /** @type {number} */ y) =>
    [x * view.a + view.e, y * view.d + view.f].map(Math.round);
  context.resetTransform();
  for (const { texture, x, y, width, height } of pictures) {
    const [[left, top], [right, bottom]] = [snap(x, y), snap(x + width, y + height)];
    const picture = textures.get(texture);
    const pattern = picture && context.createPattern(picture, "repeat");
    const covered = picture && !isTiled ? picture : { width, height };
    pattern?.setTransform({ a: (right - left) / covered.width, d: (bottom - top) / covered.height, e: left, f: top });
    context.fillStyle = pattern ?? MISSING;
    context.fillRect(left, top, right - left, bottom - top);
  }
  context.setTransform(view);
}
