// Meshes in 3D, such as models, terrain and vehicles.

import { viewSettings } from "../address.js";
import { ask } from "../api.js";
import { make, painter, steer, surface, toggle } from "../dom.js";
import { slide, startingOrbit, turn } from "../draw/orbit.js";
import { loadUsedPictures } from "../draw/pixels.js";
import { boxOf, skinsAt } from "../draw/pose.js";
import { sphereAround, upload } from "../draw/renderer.js";
import { measured, number } from "../format.js";
import { playback } from "./playback.js";

/** @import { Asset } from "../api.js" */
/** @import { Look, Scene } from "../draw/renderer.js" */
/** @import { View } from "../kinds.js" */

const LARGEST_FOR_THUMBNAIL = 16 << 20;

/** @returns {Look} */
const freshLook = () => ({ orbit: startingOrbit(), hidden: [], isWireframe: false, hasFloor: true });

/** @type {View["show"]} */
export async function show(asset, signal) {
  // The camera is placed by the scene as it was when it was fitted, so that a rebuild does not move it.
  const look = viewSettings({ ...freshLook(), sphere: /** @type {number[]} */ ([]) });
  const [scene, context] = [await load(asset, signal, 2048), surface(1, 1)];
  const { canvas } = context;
  const prepare = () => {
    const box = boxOf(scene, player.clip());
    if (look.sphere.length !== 4) look.sphere = sphereAround(box);
    return upload(scene, box, look.sphere);
  };
  const frameClip = () => {
    drawing.release();
    look.sphere = [];
    drawing = prepare();
    redraw();
  };
  const player = playback(scene.clips, frameClip, () => redraw());
  let drawing = prepare();
  signal.addEventListener("abort", () => drawing.release());
  /** @type {() => void} */
  const redraw = painter(canvas, () => drawing.draw(context, look, skinsAt(scene, player.clip(), player.tick())), signal);
  const change = (/** @type {Partial<Look>} */ changes) => {
    Object.assign(look, changes);
    redraw();
  };
  const reset = () => {
    look.orbit = startingOrbit();
    frameClip();
  };
  steer(
    canvas,
    (event, right, down) => {
      if (event.shiftKey || (event instanceof PointerEvent && event.buttons > 1))
        slide(look.orbit, right / canvas.clientHeight, down / canvas.clientHeight);
      else turn(look.orbit, right, down);
      redraw();
    },
    (_, factor) =>
      change({ orbit: { ...look.orbit, distance: Math.min(Math.max(look.orbit.distance / factor, 0.02), 20) } }),
    reset,
  );
  Object.assign(canvas, { className: "scene", oncontextmenu: () => false });

  const groups = [...new Map(scene.parts.map(({ group, tint }) => [group, tint]))];
  const toggles = groups.map(([group, tint]) => {
    const onChange = (/** @type {boolean} */ isShown) =>
      change({ hidden: isShown ? look.hidden.filter((other) => other !== group) : [...look.hidden, group] });
    const colour = tint ? `rgb(${tint.map((channel) => channel * 255).join(" ")})` : "";
    return toggle(group, !look.hidden.includes(group), onChange, colour);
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
  const box = boxOf(scene);
  const [drawing, context] = [upload(scene, box, sphereAround(box)), surface(256, 192)];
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
    Extent: most.map((value, axis) => measured(value - least[axis])).join(" × "),
  };
}
