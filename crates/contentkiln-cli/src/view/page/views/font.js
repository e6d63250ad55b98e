// Fonts, with text that is placed as `SpriteBatch.DrawString` places it.

import { viewSettings } from "../address.js";
import { preview } from "../api.js";
import { choices, make, surface, toggle } from "../dom.js";
import { board } from "../draw/board.js";
import { loadPicture } from "../draw/pixels.js";
import { measured, number } from "../format.js";

/** @import { Asset } from "../api.js" */
/** @import { Place } from "../draw/board.js" */
/** @import { View } from "../kinds.js" */

/** @typedef {{character: string, bounds: number[], offset: number[], advance: number[]}} Glyph */
/** @typedef {Awaited<ReturnType<typeof load>>} Font */

const SAMPLE = "Sphinx of black quartz,\njudge my vow! 0123456789";
/** Kept from font to font, so that they can be compared. */
let typed = SAMPLE;

/** @type {View["show"]} */
export async function show(asset, signal) {
  const settings = viewSettings({ text: SAMPLE, mode: "Text", isOnLight: false, place: /** @type {Place | null} */ (null) });
  if (settings.text === SAMPLE) settings.text = typed;
  const font = await load(asset, signal);
  let line = layOut(font, settings.text);
  const isText = () => settings.mode === "Text";
  const size = () => (isText() ? [line.width, line.height] : [font.atlas.width, font.atlas.height]);
  const { canvas, elements, redraw, tools } = board(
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
        return glyph ? `${glyph.character} ${codeOf(glyph.character)}` : "";
      },
    },
    settings,
    signal,
  );

  const input = make("textarea", { value: settings.text, rows: 2, spellcheck: false, ariaLabel: "Text to draw" });
  const measure = make("output", "measure");
  const update = () => {
    line = layOut(font, (typed = settings.text = input.value));
    measure.value = verdictOn(line, font);
    measure.classList.toggle("throws", line.wouldThrow);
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
    stage: elements,
    tools: [input, measure, modes, light, ...tools],
    facts: { "Glyph spacing": number(font.spacing), Default: font.defaultCharacter ?? "none" },
  };
}

/** @param {string} character */
const codeOf = (character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/**
 * @param {ReturnType<typeof layOut>} line
 * @param {Font} font
 */
function verdictOn({ width, missing, inOtherCase, wouldThrow }, { defaultCharacter }) {
  const listed = (/** @type {Set<string>} */ characters) =>
    [...characters].map((character) => (/[\p{C}\p{Z}\p{M}]/u.test(character) ? codeOf(character) : character)).join(" ");
  if (wouldThrow) return `DrawString would throw, as the font has no default character and lacks: ${listed(missing)}`;
  return [
    `${measured(width)} px wide`,
    missing.size > 0 && `drawn as "${defaultCharacter}": ${listed(missing)}`,
    inOtherCase.size > 0 && `only MonoGame finds these, in the other case: ${listed(inOtherCase)}`,
  ]
    .filter(Boolean)
    .join("; ");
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
  const [rows, missing, inOtherCase] = [text.split("\n"), new Set(), new Set()];
  const fallback = glyphs.get(defaultCharacter ?? "");
  const placed = [];
  let width = 0;
  for (const [row, characters] of rows.entries()) {
    let end = null;
    // C# takes a character beyond U+FFFF for two.
    for (const character of [...characters].flatMap((whole) => Array(whole.length).fill(whole))) {
      const own = glyphs.get(character) ?? glyphs.get(character.toUpperCase()) ?? glyphs.get(character.toLowerCase());
      const glyph = own ?? fallback;
      if (!glyphs.has(character)) (own ? inOtherCase : missing).add(character);
      if (!glyph) continue;
      const [before, across, after] = glyph.advance;
      /** @type {number} */
      const pen = end === null ? Math.max(before, 0) : end + spacing + before;
      placed.push({ bounds: glyph.bounds, x: pen + glyph.offset[0], y: row * lineSpacing + glyph.offset[1] });
      width = Math.max(width, pen + across + Math.max(after, 0));
      end = pen + across + after;
    }
  }
  return { placed, missing, inOtherCase, wouldThrow: missing.size > 0 && !fallback, width, height: rows.length * lineSpacing };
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
