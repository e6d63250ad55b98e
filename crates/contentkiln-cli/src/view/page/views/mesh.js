// Meshes in 3D, such as models, terrain and vehicles.

import { ask } from "../api.js";
import { make, memory, painter, steer, surface, toggle } from "../dom.js";
import { slide, startingOrbit, turn } from "../draw/orbit.js";
import { loadUsedPictures } from "../draw/pixels.js";
import { boxOf, skinsAt } from "../draw/pose.js";
import { upload } from "../draw/renderer.js";
import { number } from "../format.js";
import { playback } from "./playback.js";

/** @import { Asset } from "../api.js" */
/** @import { Look, Scene } from "../draw/renderer.js" */
/** @import { View } from "../kinds.js" */

const LARGEST_FOR_THUMBNAIL = 16 << 20;
const MAX_TOGGLES = 60;

/** @returns {Look} */
const freshLook = () => ({ orbit: startingOrbit(), hidden: new Set(), isWireframe: false, hasFloor: true });
const lookAt = memory(freshLook);

/** @type {View["show"]} */
export async function show(asset, signal) {
  const scene = await load(asset, signal, 2048);
  const [look, context] = [lookAt(asset.name), surface(1, 1)];
  const { canvas } = context;
  const frameClip = () => {
    drawing.release();
    drawing = upload(scene, boxOf(scene, player.clip()));
    redraw();
  };
  const player = playback(asset.name, scene.clips, frameClip, () => redraw());
  let drawing = upload(scene, boxOf(scene, player.clip()));
  signal.addEventListener("abort", () => drawing.release());
  /** @type {() => void} */
  const redraw = painter(canvas, () => drawing.draw(context, look, skinsAt(scene, player.clip(), player.tick())), signal);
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

  const groups = [...new Map(scene.parts.map(({ group, tint }) => [group, tint]))];
  const toggles = groups.slice(0, MAX_TOGGLES).map(([group, tint]) => {
    const onChange = (/** @type {boolean} */ isShown) => {
      if (isShown) look.hidden.delete(group);
      else look.hidden.add(group);
      redraw();
    };
    const colour = tint ? `rgb(${tint.map((channel) => channel * 255).join(" ")})` : "";
    return toggle(group, !look.hidden.has(group), onChange, colour);
  });
  return {
    stage: canvas,
    tools: [
      make("div", "choices", make("button", { onclick: reset }, "Fit")),
      ...player.tools,
      toggle("Wireframe", look.isWireframe, (isWireframe) => change({ isWireframe })),
      toggle("Grid", look.hasFloor, (hasFloor) => change({ hasFloor })),
      ...(groups.length > 1 ? toggles : []),
    ],
    facts: factsOf(scene),
  };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  if (asset.size > LARGEST_FOR_THUMBNAIL) return null;
  const scene = await load(asset, signal, 128);
  const [drawing, context] = [upload(scene, boxOf(scene)), surface(256, 192)];
  drawing.draw(context, { ...freshLook(), hasFloor: false }, skinsAt(scene, undefined, 0));
  drawing.release();
  return context.canvas;
}

/**
 * @param {Asset} asset
 * @param {AbortSignal} signal
 * @param {number} fit The longest side of its textures.
 * @returns {Promise<Scene>}
 */
async function load(asset, signal, fit) {
  const answer = await (await ask("geometry", asset.name, signal)).arrayBuffer();
  const length = new DataView(answer).getUint32(0, true);
  /** @type {Omit<Scene, "numbers" | "pictures">} */
  const { parts, ...rig } = JSON.parse(new TextDecoder().decode(new Uint8Array(answer, 4, length)));
  if (parts.length === 0) throw new Error("it has no shape");
  const numbers = answer.slice(4 + length);
  const pictures = await loadUsedPictures(
    asset,
    parts.map(({ texture }) => texture),
    signal,
    { fit },
  );
  return { parts, numbers, pictures, ...rig };
}

/**
 * @param {Scene} scene
 * @returns {Record<string, string>}
 */
function factsOf(scene) {
  const [{ parts }, { least, most }] = [scene, boxOf(scene)];
  const triangles = parts.reduce((sum, { shape, indices }) => sum + (shape === "triangles" ? indices[1] / 3 : 0), 0);
  return {
    ...(triangles > 0 && { "Triangles drawn": number(triangles) }),
    Extent: most.map((value, axis) => number(value - least[axis])).join(" × "),
  };
}
