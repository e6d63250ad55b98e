// Sprite sheets: all clips playing side by side, or the texture with its frames.

import { viewSettings } from "../address.js";
import { preview } from "../api.js";
import { choices, surface, toggle } from "../dom.js";
import { board } from "../draw/board.js";
import { clock, stepAt } from "../draw/clock.js";
import { loadPicture } from "../draw/pixels.js";

/** @import { Asset } from "../api.js" */
/** @import { Place } from "../draw/board.js" */
/** @import { View } from "../kinds.js" */

/**
 * @typedef {{name: string, bounds: number[]}} Slice
 * @typedef {{name: string, source: number[], offset: number[], size: number[], slices: Slice[]}} Frame
 * @typedef {{name: string, steps: {frame: number, milliseconds: number}[]}} Clip
 * @typedef {Awaited<ReturnType<typeof load>>} Sheet
 */

const [BACKDROP, LINES, SLICES, NAMES] = ["#232a38", "#6cb2ff", "#ffd166", "#c6cad3"];

const freshSettings = () => ({
  mode: "Clips",
  isPlaying: true,
  hasOutlines: true,
  place: /** @type {Place | null} */ (null),
});

/** @type {View["show"]} */
export async function show(asset, signal) {
  const [settings, sheet] = [viewSettings(freshSettings()), await load(asset, signal)];
  const [gallery, hasClips] = [galleryOf(sheet), sheet.clips.length > 0];
  const showsClips = () => hasClips && settings.mode === "Clips";
  const { now, redrawIn, control } = clock(settings, () => redraw(), signal);
  const { elements, redraw, tools } = board(
    {
      size: () => (showsClips() ? gallery.size : [sheet.picture.width, sheet.picture.height]),
      draw(context, zoom) {
        context.lineWidth = 1 / zoom;
        if (showsClips()) redrawIn(drawClips(context, zoom, sheet, gallery, now(), settings.hasOutlines));
        else drawTexture(context, sheet, settings.hasOutlines);
      },
      describe(x, y) {
        const isHere = (/** @type {Frame} */ { source: [left, top, width, height] }) =>
          x >= left && y >= top && x < left + width && y < top + height;
        const frames = showsClips() ? [] : sheet.frames.filter(isHere);
        return frames.map(({ name }) => name).join(", ");
      },
    },
    settings,
    signal,
  );
  const modes = choices(["Clips", "Texture"], settings.mode, (mode) => {
    Object.assign(settings, { mode, place: null });
    redraw();
  });
  const outlines = toggle("Outlines", settings.hasOutlines, (hasOutlines) => {
    settings.hasOutlines = hasOutlines;
    redraw();
  });
  return { stage: elements, tools: [hasClips && modes, hasClips && control, outlines, ...tools] };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  const picture = await loadPicture(asset.name, signal, { fit: 512 });
  const [context, zoom] = [surface(256, 192), Math.min(256 / picture.width, 192 / picture.height)];
  const [width, height] = [picture.width * zoom, picture.height * zoom];
  context.imageSmoothingEnabled = zoom < 1;
  context.drawImage(picture, 128 - width / 2, 96 - height / 2, width, height);
  return context.canvas;
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 */
async function load(asset, signal) {
  /** @type {{frames: Frame[], clips: Clip[]}} */
  const { frames, clips } = await preview(asset, signal);
  return { frames, clips, picture: await loadPicture(asset.name, signal) };
}

/**
 * A grid with a place for each clip, and room for its name below.
 * @param {Sheet} sheet
 */
function galleryOf({ frames, clips }) {
  const sizes = clips.flatMap(({ steps }) => steps.map(({ frame }) => frames[frame].size));
  const [width, height] = [0, 1].map((axis) => sizes.reduce((most, size) => Math.max(most, size[axis]), 1));
  const gap = Math.ceil(Math.max(width, height) / 3);
  const columns = Math.min(Math.ceil(Math.sqrt(clips.length * 1.5)), clips.length);
  const corners = clips.map((_, at) => [(at % columns) * (width + gap), Math.floor(at / columns) * (height + gap)]);
  const size = [columns * (width + gap) - gap, Math.ceil(clips.length / columns) * (height + gap)];
  return { width, height, corners, size };
}

/**
 * Gives the milliseconds for which the picture stays as it is.
 * @param {CanvasRenderingContext2D} context
 * @param {number} zoom
 * @param {Sheet} sheet
 * @param {ReturnType<typeof galleryOf>} gallery
 * @param {number} time
 * @param {boolean} hasOutlines
 */
function drawClips(context, zoom, { frames, clips, picture }, gallery, time, hasOutlines) {
  let soonest = Infinity;
  Object.assign(context, { font: `${12 / zoom}px sans-serif`, textBaseline: "top", strokeStyle: SLICES });
  clips.forEach(({ name, steps }, index) => {
    const [[x, y], { step, left }] = [gallery.corners[index], stepAt(steps, time)];
    const { source, offset, slices } = frames[step?.frame ?? 0];
    const [fromX, fromY, width, height] = source;
    soonest = Math.min(soonest, left);
    context.fillStyle = BACKDROP;
    context.fillRect(x, y, gallery.width, gallery.height);
    context.drawImage(picture, fromX, fromY, width, height, x + offset[0], y + offset[1], width, height);
    for (const { bounds } of hasOutlines ? slices : []) context.strokeRect(x + bounds[0], y + bounds[1], bounds[2], bounds[3]);
    context.fillStyle = NAMES;
    context.fillText(name, x, y + gallery.height + 4 / zoom, gallery.width);
  });
  return soonest;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Sheet} sheet
 * @param {boolean} hasOutlines
 */
function drawTexture(context, { frames, picture }, hasOutlines) {
  Object.assign(context, { fillStyle: BACKDROP, strokeStyle: LINES });
  context.fillRect(0, 0, picture.width, picture.height);
  context.drawImage(picture, 0, 0);
  for (const { source } of hasOutlines ? frames : []) context.strokeRect(source[0], source[1], source[2], source[3]);
}
