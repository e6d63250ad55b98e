// Textures and loose pictures, with their channels, mipmaps, faces and slices.

import { viewSettings } from "../address.js";
import { ask, isXnb, preview } from "../api.js";
import { choices, make, surface, toggle } from "../dom.js";
import { board } from "../draw/board.js";
import { checkers, loadPicture, loadPixels, looksPremultiplied, toCanvas } from "../draw/pixels.js";
import { reason } from "../format.js";

/** @import { Place } from "../draw/board.js" */
/** @import { View } from "../kinds.js" */

const FACES = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];
const THUMBNAIL_SIDE = 256;
/** Smaller pictures are enlarged without smoothing. */
const PIXEL_ART_SIDE = 64;

/** @type {View["show"]} */
export async function show(asset, signal) {
  const settings = viewSettings({
    channels: "RGBA",
    level: 0,
    layer: 0,
    /** It is guessed until the user says. */
    isPremultiplied: /** @type {boolean | null} */ (null),
    place: /** @type {Place | null} */ (null),
  });
  /** @type {{levels: number, faces: number, slices: number, isDeep: boolean}} */
  const { levels, faces, slices, isDeep } = await preview(asset, signal);
  /** The level and layer that are asked for, as far as there are such. */
  const wanted = () => {
    const level = Math.max(Math.min(settings.level, levels - 1), 0);
    const [layer, count] = slices > 1 ? [settings.layer >> level, Math.max(slices >> level, 1)] : [settings.layer, faces];
    return { level, layer: Math.min(layer, count - 1) };
  };
  let [pixels, part] = [await loadPixels(asset.name, signal), { level: 0, layer: 0 }];
  const [{ width, height }, guess] = [pixels, looksPremultiplied(asset.name, pixels)];
  let picture = surface(1, 1).canvas;

  const { elements, redraw, tools } = board(
    {
      size: () => [width, height],
      draw(context, zoom) {
        context.fillStyle = checkers(context, zoom);
        context.fillRect(0, 0, width, height);
        context.imageSmoothingEnabled = zoom * width < picture.width;
        context.drawImage(picture, 0, 0, width, height);
      },
      async describe(x, y) {
        if (x < 0 || y < 0 || x >= width || y >= height) return "";
        const [column, row] = [Math.floor((x / width) * pixels.width), Math.floor((y / height) * pixels.height)];
        const at = (row * pixels.width + column) * 4;
        const exact = async () => (await ask("pixel", asset.name, signal, { ...part, x: column, y: row })).json();
        const channels = isDeep ? await exact().catch((error) => [reason(error)]) : pixels.data.subarray(at, at + 4);
        return `${column},${row}: ${channels.join(" ")}`;
      },
    },
    settings,
    signal,
  );
  const repaint = () => {
    picture = toCanvas(pixels, settings.isPremultiplied ?? guess, settings.channels);
    redraw();
  };

  const sizeAt = (/** @type {number} */ level) => [width, height].map((side) => Math.max(side >> level, 1)).join(" × ");
  const levelMenu = menu("Mipmap", levels, (level) => `Mip ${level}: ${sizeAt(level)}`);
  const layerMenu = menu("Face or slice", faces * slices, (layer) =>
    faces > 1 ? `Face ${FACES[layer]}` : `Slice ${layer}`,
  );
  const failure = make("output");
  const load = async () => {
    const asked = wanted();
    const isSame = (/** @type {typeof asked} */ { level, layer }) => level === asked.level && layer === asked.layer;
    try {
      const loaded = isSame(part) ? pixels : await loadPixels(asset.name, signal, asked);
      if (!isSame(wanted())) return;
      [pixels, part, failure.value] = [loaded, asked, ""];
    } catch (error) {
      failure.value = reason(error);
    }
    repaint();
  };
  [levelMenu.selectedIndex, layerMenu.selectedIndex] = [wanted().level, Math.min(settings.layer, faces * slices - 1)];
  levelMenu.onchange = layerMenu.onchange = () => {
    [settings.level, settings.layer] = [levelMenu.selectedIndex, layerMenu.selectedIndex];
    load();
  };
  await load();
  const channels = choices(["RGBA", "RGB", "R", "G", "B", "A"], settings.channels, (label) => {
    settings.channels = label;
    repaint();
  });
  const premultiplied = toggle("Premultiplied", settings.isPremultiplied ?? guess, (checked) => {
    settings.isPremultiplied = checked;
    repaint();
  });
  return {
    stage: elements,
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
