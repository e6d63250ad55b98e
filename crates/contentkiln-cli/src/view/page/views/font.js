// Fonts, with text that is placed as `SpriteBatch.DrawString` places it.

import { preview } from "../api.js";
import { choices, make, memory, surface, toggle } from "../dom.js";
import { board } from "../draw/board.js";
import { loadPicture } from "../draw/pixels.js";
import { number } from "../format.js";

/** @import { Asset } from "../api.js" */
/** @import { Place } from "../draw/board.js" */
/** @import { View } from "../kinds.js" */

/** @typedef {{character: string, bounds: number[], offset: number[], advance: number[]}} Glyph */
/** @typedef {Awaited<ReturnType<typeof load>>} Font */

/** Kept from font to font, so that they can be compared. */
let typed = "Sphinx of black quartz,\njudge my vow! 0123456789";
const settingsOf = memory(() => ({ mode: "Text", isOnLight: false, place: /** @type {Place | null} */ (null) }));

/** @type {View["show"]} */
export async function show(asset, signal) {
  const [font, settings] = [await load(asset, signal), settingsOf(asset.name)];
  let line = layOut(font, typed);
  const isText = () => settings.mode === "Text";
  const size = () => (isText() ? [line.width, line.height] : [font.atlas.width, font.atlas.height]);
  const { canvas, redraw, tools } = board(
    {
      size,
      mostFittedZoom: 4,
      draw(context, zoom) {
        canvas.style.background = settings.isOnLight ? "#b9bcc4" : "";
        if (isText()) return drawText(context, font, line);
        context.drawImage(font.atlas, 0, 0);
        Object.assign(context, { strokeStyle: "#ff8a4780", lineWidth: 1 / zoom });
        for (const {
          bounds: [x, y, width, height],
        } of font.glyphs.values())
          context.strokeRect(x, y, width, height);
      },
      describe(x, y) {
        const isUnder = (/** @type {Glyph} */ { bounds: [left, top, width, height] }) =>
          x >= left && x < left + width && y >= top && y < top + height;
        const glyph = isText() ? undefined : [...font.glyphs.values()].find(isUnder);
        const code = glyph?.character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
        return glyph ? `${glyph.character} U+${code}` : "";
      },
    },
    settings,
    signal,
  );

  const input = make("textarea", { value: typed, rows: 2, spellcheck: false, ariaLabel: "Text to draw" });
  const measure = make("output", "measure");
  const update = () => {
    line = layOut(font, (typed = input.value));
    const lacking = line.missing.size ? `  not in the font: ${[...line.missing].slice(0, 12).join(" ")}` : "";
    measure.value = `${number(line.width)} px wide${lacking}`;
    redraw();
  };
  input.oninput = update;
  update();
  const modes = choices(["Text", "Atlas"], settings.mode, (mode) => {
    Object.assign(settings, { mode, place: null });
    redraw();
  });
  const light = toggle("On light", settings.isOnLight, (isOnLight) => {
    settings.isOnLight = isOnLight;
    redraw();
  });
  return {
    stage: canvas,
    tools: [input, modes, light, measure, ...tools],
    facts: { "Glyph spacing": number(font.spacing), Default: font.defaultCharacter ?? "none" },
  };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  const font = await load(asset, signal);
  const own = [...font.glyphs.keys()].join("").trim().slice(0, 3);
  const line = layOut(font, [..."Aag"].every((character) => font.glyphs.has(character)) ? "Aag" : own);
  const context = surface(Math.min(line.width + 8, 1024), Math.min(line.height + 8, 1024));
  context.translate(4, 4);
  drawText(context, font, line);
  context.canvas.classList.toggle("crisp", line.width < 64);
  return context.canvas;
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 */
async function load(asset, signal) {
  /** @type {{glyphs: Glyph[], lineSpacing: number, spacing: number, defaultCharacter: string | null}} */
  const font = await preview(asset, signal);
  const glyphs = new Map(font.glyphs.map((glyph) => [glyph.character, glyph]));
  return { ...font, glyphs, atlas: await loadPicture(asset.name, signal) };
}

/**
 * @param {Font} font
 * @param {string} text
 */
function layOut({ glyphs, lineSpacing, spacing, defaultCharacter }, text) {
  const [rows, missing] = [text.split("\n"), new Set()];
  const placed = [];
  let width = 0;
  for (const [row, characters] of rows.entries()) {
    let end = null;
    for (const character of characters) {
      const own = glyphs.get(character) ?? glyphs.get(character.toUpperCase()) ?? glyphs.get(character.toLowerCase());
      const glyph = own ?? glyphs.get(defaultCharacter ?? "");
      if (!own) missing.add(character);
      if (!glyph) continue;
      const [before, across, after] = glyph.advance;
      /** @type {number} */
      const pen = end === null ? Math.max(before, 0) : end + spacing + before;
      placed.push({ bounds: glyph.bounds, x: pen + glyph.offset[0], y: row * lineSpacing + glyph.offset[1] });
      width = Math.max(width, pen + across + Math.max(after, 0));
      end = pen + across + after;
    }
  }
  return { placed, missing, width, height: rows.length * lineSpacing };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Font} font
 * @param {ReturnType<typeof layOut>} line
 */
function drawText(context, { atlas }, { placed }) {
  for (const {
    bounds: [left, top, width, height],
    x,
    y,
  } of placed) {
    context.drawImage(atlas, left, top, width, height, x, y, width, height);
  }
}
