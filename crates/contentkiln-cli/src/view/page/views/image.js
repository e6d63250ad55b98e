// Textures and loose pictures, with their channels, mipmaps, faces and slices.

import { isXnb, preview } from "../api.js";
import { choices, make, memory, surface, toggle } from "../dom.js";
import { board } from "../draw/board.js";
import { loadPicture, loadPixels, looksPremultiplied, toCanvas } from "../draw/pixels.js";
import { reason } from "../format.js";

/** @import { Place } from "../draw/board.js" */
/** @import { View } from "../kinds.js" */

const FACES = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];
const THUMBNAIL_SIDE = 256;
/** Smaller pictures are enlarged without smoothing. */
const PIXEL_ART_SIDE = 64;

const settingsOf = memory(() => ({ channels: "RGBA", place: /** @type {Place | null} */ (null) }));

/** @type {View["show"]} */
export async function show(asset, signal) {
  const settings = settingsOf(asset.name);
  /** @type {{levels: number, faces: number, slices: number}} */
  const { levels, faces, slices } = isXnb(asset.name)
    ? await preview(asset, signal)
    : { levels: 1, faces: 1, slices: 1 };
  let pixels = await loadPixels(asset.name, signal);
  let isPremultiplied = looksPremultiplied(asset.name, pixels);
  let picture = toCanvas(pixels, isPremultiplied, settings.channels);
  const { width, height } = pixels;

  const { canvas, redraw, tools } = board(
    {
      size: () => [width, height],
      draw(context, zoom) {
        context.fillStyle = checkers(context, zoom);
        context.fillRect(0, 0, width, height);
        context.imageSmoothingEnabled = zoom * width < picture.width;
        context.drawImage(picture, 0, 0, width, height);
      },
      describe(x, y) {
        if (x < 0 || y < 0 || x >= width || y >= height) return "";
        const [column, row] = [Math.floor((x / width) * pixels.width), Math.floor((y / height) * pixels.height)];
        const at = (row * pixels.width + column) * 4;
        return `${column},${row}: ${pixels.data.subarray(at, at + 4).join(" ")}`;
      },
    },
    settings,
    signal,
  );
  const repaint = () => {
    picture = toCanvas(pixels, isPremultiplied, settings.channels);
    redraw();
  };

  const sizeAt = (/** @type {number} */ level) => [width, height].map((side) => Math.max(side >> level, 1)).join(" × ");
  const levelMenu = menu("Mipmap", levels, (level) => `Mip ${level}: ${sizeAt(level)}`);
  const layerMenu = menu("Face or slice", faces * slices, (layer) =>
    faces > 1 ? `Face ${FACES[layer]}` : `Slice ${layer}`,
  );
  const failure = make("output");
  let asked = 0;
  levelMenu.onchange = layerMenu.onchange = async () => {
    const [level, turn] = [levelMenu.selectedIndex, (asked += 1)];
    const layer =
      slices > 1
        ? Math.min(layerMenu.selectedIndex >> level, Math.max(slices >> level, 1) - 1)
        : layerMenu.selectedIndex;
    try {
      const loaded = await loadPixels(asset.name, signal, { level, layer });
      if (turn !== asked) return;
      [pixels, failure.value] = [loaded, ""];
      repaint();
    } catch (error) {
      failure.value = reason(error);
    }
  };
  const channels = choices(["RGBA", "RGB", "R", "G", "B", "A"], settings.channels, (label) => {
    settings.channels = label;
    repaint();
  });
  const premultiplied = toggle("Premultiplied", isPremultiplied, (checked) => {
    isPremultiplied = checked;
    repaint();
  });
  return {
    stage: canvas,
    tools: [channels, levelMenu, layerMenu, premultiplied, failure, ...tools],
    facts: isXnb(asset.name) ? {} : { Pixels: sizeAt(0) },
  };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  const canvas = await loadPicture(asset.name, signal, { fit: THUMBNAIL_SIDE });
  canvas.classList.toggle("crisp", Math.max(canvas.width, canvas.height) <= PIXEL_ART_SIDE);
  return canvas;
}

/** @type {(ariaLabel: string, count: number, label: (index: number) => string) => HTMLSelectElement} */
function menu(ariaLabel, count, label) {
  const options = Array.from({ length: count }, (_, index) => make("option", {}, label(index)));
  return make("select", { ariaLabel, hidden: count < 2 }, ...options);
}

/**
 * Squares that keep their size on the screen.
 * @param {CanvasRenderingContext2D} context
 * @param {number} zoom
 */
function checkers(context, zoom) {
  const tile = surface(16, 16);
  tile.fillStyle = "#2a2d34";
  tile.fillRect(0, 0, 16, 16);
  tile.fillStyle = "#363a43";
  for (const corner of [0, 8]) tile.fillRect(corner, corner, 8, 8);
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tile.canvas, "repeat"));
  pattern.setTransform({ a: 1 / zoom, d: 1 / zoom });
  return pattern;
}
