// Models, terrain and vehicles.

import { ask } from "../api.js";
import { make, memory, painter, steer, surface, toggle } from "../dom.js";
import { slide, startingOrbit, turn } from "../draw/orbit.js";
import { loadUsedPictures } from "../draw/pixels.js";
import { upload } from "../draw/renderer.js";
import { number } from "../format.js";

/** @import { Asset } from "../api.js" */
/** @import { Look, Part, Scene } from "../draw/renderer.js" */
/** @import { View } from "../kinds.js" */

const LARGEST_FOR_THUMBNAIL = 16 << 20;
const MOST_TOGGLES = 60;

/** @type {Record<string, string>} */
const VEHICLE_COLOURS = { beams: "#7fa8d9", nodes: "#ffffff", cab: "#59606e" };
const OTHER_COLOURS = ["#ff8a47", "#6fd08c", "#f2c14e", "#e88ad0", "#4fd1c5", "#b69cff", "#ff7373"];

/** @returns {Look} */
const freshLook = () => ({ orbit: startingOrbit(), hidden: new Set(), isWireframe: false, hasFloor: true });
const lookAt = memory(freshLook);

/** @type {View["show"]} */
export async function show(asset, signal) {
  const scene = await load(asset, signal, 2048);
  const [look, drawing, context] = [lookAt(asset.name), upload(scene), surface(1, 1)];
  signal.addEventListener("abort", drawing.release);
  const { canvas } = context;
  const redraw = painter(canvas, () => drawing.draw(context, look), signal);
  const change = (/** @type {Partial<Look>} */ changes) => {
    Object.assign(look, changes);
    redraw();
  };
  steer(
    canvas,
    (event, right, down) => {
      if (event.shiftKey || event.buttons > 1)
        slide(look.orbit, right / canvas.clientHeight, down / canvas.clientHeight);
      else turn(look.orbit, right, down);
      redraw();
    },
    (_, factor) =>
      change({ orbit: { ...look.orbit, distance: Math.min(Math.max(look.orbit.distance / factor, 0.02), 20) } }),
  );
  const reset = () => change({ orbit: startingOrbit() });
  Object.assign(canvas, { className: "scene", ondblclick: reset, oncontextmenu: () => false });

  const groups = [...new Set(scene.parts.map(({ group }) => group))];
  const toggles = groups.slice(0, MOST_TOGGLES).map((group, index) => {
    const onChange = (/** @type {boolean} */ isShown) => {
      look.hidden[isShown ? "delete" : "add"](group);
      redraw();
    };
    return toggle(
      group,
      !look.hidden.has(group),
      onChange,
      asset.kind === "vehicle" ? colourOf(group, index) : "#6cb2ff",
    );
  });
  return {
    stage: canvas,
    tools: [
      make("div", "choices", make("button", { onclick: reset }, "Fit")),
      toggle("Wireframe", look.isWireframe, (isWireframe) => change({ isWireframe })),
      toggle("Grid", look.hasFloor, (hasFloor) => change({ hasFloor })),
      ...(groups.length > 1 ? toggles : []),
    ],
    facts: factsOf(asset, scene),
  };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  if (asset.size > LARGEST_FOR_THUMBNAIL) return null;
  const [drawing, context] = [upload(await load(asset, signal, 128)), surface(256, 192)];
  drawing.draw(context, { ...freshLook(), hasFloor: false });
  drawing.release();
  return context.canvas;
}

/** @type {(group: string, index: number) => string} */
const colourOf = (group, index) => VEHICLE_COLOURS[group] ?? OTHER_COLOURS[index % OTHER_COLOURS.length];

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 * @param {number} fit The longest side of its textures.
 * @returns {Promise<Scene>}
 */
async function load(asset, signal, fit) {
  const answer = await (await ask("geometry", asset.name, signal)).arrayBuffer();
  const length = new DataView(answer).getUint32(0, true);
  /** @type {Part[]} */
  const parts = JSON.parse(new TextDecoder().decode(new Uint8Array(answer, 4, length)));
  if (parts.length === 0) throw new Error("it has no shape");
  const numbers = answer.slice(4 + length);
  const [least, most] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  parts.forEach((part, index) => {
    new Float32Array(numbers, part.positions[0] * 4, part.positions[1]).forEach((value, at) => {
      if (!Number.isFinite(value)) return;
      least[at % 3] = Math.min(least[at % 3], value);
      most[at % 3] = Math.max(most[at % 3], value);
    });
    if (asset.kind !== "vehicle") return;
    part.tint = [1, 3, 5].map((at) => parseInt(colourOf(part.group, index).slice(at, at + 2), 16) / 255);
  });
  const pictures = await loadUsedPictures(
    asset,
    parts.map(({ texture }) => texture),
    signal,
    { fit },
  );
  return { parts, numbers, pictures, least, most };
}

/**
 * @param {Asset} asset
 * @param {Scene} scene
 * @returns {Record<string, string>}
 */
function factsOf({ kind, caption }, { parts, least, most }) {
  /** @type {(shape: Part["shape"], corners: number) => string} */
  const count = (shape, corners) =>
    number(parts.reduce((sum, part) => sum + (part.shape === shape ? part.indices[1] / corners : 0), 0));
  const Extent = most.map((value, axis) => number(value - least[axis])).join(" × ");
  if (kind === "vehicle") {
    return {
      ...(caption && { Title: caption }),
      Nodes: count("points", 1),
      Beams: count("lines", 2),
      Extent: `${Extent} m`,
    };
  }
  return kind === "terrain" ? { Samples: caption, Extent } : { Triangles: count("triangles", 3), Extent };
}
