// Draws the sprites of a flat scene.

import { surface } from "../dom.js";

/**
 * @typedef {object} Sprite
 * @property {string} texture
 * @property {number[]} area
 * @property {number[] | null} source
 * @property {boolean} [isTiled]
 * @property {boolean} [isMirrored]
 * @property {number} [rotation]
 * @property {string} [tint]
 * @property {number} [alpha]
 * @property {number} [animation]
 *
 * @typedef {{texture: string, source: number[], milliseconds: number}} Frame
 * @typedef {ReturnType<typeof tintable>} Pictures
 */

const MISSING_TEXTURE = "#ff737340";

/**
 * Gives each texture in any tint, which is made once.
 * @param {Map<string, HTMLCanvasElement>} textures
 */
export function tintable(textures) {
  /** @type {Map<string, HTMLCanvasElement>} */
  const tinted = new Map();
  return (/** @type {string} */ name, /** @type {string | undefined} */ tint) => {
    const picture = textures.get(name);
    if (!picture || !tint) return picture;
    if (!tinted.has(tint + name)) tinted.set(tint + name, multiplied(picture, tint));
    return tinted.get(tint + name);
  };
}

/**
 * @param {HTMLCanvasElement} picture
 * @param {string} tint
 */
function multiplied(picture, tint) {
  const context = surface(picture.width, picture.height);
  context.drawImage(picture, 0, 0);
  Object.assign(context, { globalCompositeOperation: "multiply", fillStyle: tint });
  context.fillRect(0, 0, picture.width, picture.height);
  context.globalCompositeOperation = "destination-in";
  context.drawImage(picture, 0, 0);
  return context.canvas;
}

/**
 * Edges are moved to whole pixels of the screen, or seams would show between neighbours.
 * @param {CanvasRenderingContext2D} context
 * @param {Sprite[]} sprites
 * @param {Pictures} pictures
 * @param {(Frame | undefined)[]} frames What each animation shows now.
 * @param {boolean} allowsTiling
 */
export function drawSprites(context, sprites, pictures, frames, allowsTiling) {
  const { a: zoomX, d: zoomY, e: shiftX, f: shiftY } = context.getTransform();
  const { width: screenWidth, height: screenHeight } = context.canvas;
  context.save();
  for (const sprite of sprites) {
    const [x, y, width, height] = sprite.area;
    const [left, right] = [Math.round(x * zoomX + shiftX), Math.round((x + width) * zoomX + shiftX)];
    const [top, bottom] = [Math.round(y * zoomY + shiftY), Math.round((y + height) * zoomY + shiftY)];
    const [across, down] = [Math.abs(right - left), Math.abs(bottom - top)];
    const reach = across + down;
    if (left - reach > screenWidth || top - reach > screenHeight || right + reach < 0 || bottom + reach < 0) continue;

    const [sin, cos] = [Math.sin(sprite.rotation ?? 0), Math.cos(sprite.rotation ?? 0)];
    // A negative size mirrors too.
    const [sideX, sideY] = [Math.sign(sprite.isMirrored ? -width : width), Math.sign(height)];
    context.setTransform(cos * sideX, sin * sideX, -sin * sideY, cos * sideY, (left + right) / 2, (top + bottom) / 2);
    context.globalAlpha = (sprite.alpha ?? 255) / 255;
    const { texture, source } = frames[sprite.animation ?? -1] ?? sprite;
    const picture = pictures(texture, sprite.tint);
    if (picture && !(sprite.isTiled && allowsTiling)) {
      const [fromX, fromY, fromWidth, fromHeight] = source ?? [0, 0, picture.width, picture.height];
      // On its side, it must still fill the same whole pixels.
      const [w, h] = width === height && Math.abs(cos) < 1e-3 ? [down, across] : [across, down];
      context.drawImage(picture, fromX, fromY, fromWidth, fromHeight, -w / 2, -h / 2, w, h);
      continue;
    }
    const pattern = picture && context.createPattern(picture, "repeat");
    pattern?.setTransform({ a: across / Math.abs(width), d: down / Math.abs(height), e: -across / 2, f: -down / 2 });
    context.fillStyle = pattern ?? MISSING_TEXTURE;
    context.fillRect(-across / 2, -down / 2, across, down);
  }
  context.restore();
}
