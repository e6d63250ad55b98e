// Plays clips as `contentkiln::assets` does. A matrix is 12 numbers: the rows that give X, Y and Z of a point.

/** @import { Scene, Span } from "./renderer.js" */

/**
 * @typedef {{translation: number[], rotation: number[], scale: number[]}} Transform
 * @typedef {Transform & {parent: number | null}} Bone
 * @typedef {{bone: number, inverseBind: Span}} Joint
 * @typedef {{name: string, duration: number, tracks: Track[]}} Clip
 *
 * @typedef {object} Track
 * @property {number} bone
 * @property {keyof Transform} property
 * @property {"step" | "linear" | "cubic"} interpolation
 * @property {Span} times
 * @property {Span} values Four numbers each.
 */

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];
/** The box around a clip is found from this many of its poses, and at most this many vertices of a part. */
const [BOX_POSES, BOX_VERTICES] = [12, 2000];

/** @type {(numbers: ArrayBuffer, span: Span) => Float32Array} */
const floats = (numbers, [first, count]) => new Float32Array(numbers, first * 4, count);

/**
 * The matrices of each skin's joints, one after another.
 * @param {Scene} scene
 * @param {Clip | undefined} clip With none, the bones are at rest.
 * @param {number} time
 */
export function skinsAt({ numbers, bones, skins }, clip, time) {
  const pose = bones.map((bone) => ({ ...bone }));
  for (const track of clip?.tracks ?? []) {
    if (pose[track.bone]) pose[track.bone][track.property] = sample(numbers, track, time);
  }
  /** @type {number[][]} */
  const placed = [];
  for (const bone of pose) placed.push(multiply(placed[bone.parent ?? -1] ?? IDENTITY, toMatrix(bone)));
  const ofJoint = (/** @type {Joint} */ { bone, inverseBind }) => {
    const columns = floats(numbers, inverseBind);
    const rows = IDENTITY.map((_, at) => columns[(at % 4) * 4 + (at >> 2)]);
    return multiply(placed[bone] ?? IDENTITY, rows);
  };
  return skins.map((joints) => new Float32Array(joints.flatMap(ofJoint)));
}

/**
 * The lowest and the highest corner of the box that a scene stays in during a clip.
 * @param {Scene} scene
 * @param {Clip} [clip]
 */
export function boxOf(scene, clip) {
  const [least, most] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  const times = clip ? Array.from({ length: BOX_POSES }, (_, at) => (clip.duration * at) / (BOX_POSES - 1)) : [0];
  for (const skins of times.map((time) => skinsAt(scene, clip, time))) {
    for (const part of scene.parts) {
      const [positions, joints, weights] = [part.positions, part.joints, part.weights].map(
        (span) => span && floats(scene.numbers, span),
      );
      const [count, matrices] = [part.positions[1] / 3, skins[part.skin ?? -1]];
      for (let vertex = 0; positions && vertex < count; vertex += clip ? Math.ceil(count / BOX_VERTICES) : 1) {
        for (let axis = 0; axis < 3; axis++) {
          const value =
            matrices && joints && weights
              ? skinned({ positions, joints, weights, matrices }, vertex, axis)
              : positions[vertex * 3 + axis];
          if (!Number.isFinite(value)) continue;
          least[axis] = Math.min(least[axis], value);
          most[axis] = Math.max(most[axis], value);
        }
      }
    }
  }
  return { least, most };
}

/** @type {(skin: Record<string, Float32Array>, vertex: number, axis: number) => number} */
function skinned({ positions, joints, weights, matrices }, vertex, axis) {
  let sum = 0;
  for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
    const row = joints[at] * 12 + axis * 4;
    sum += weights[at] * matrices[row + 3];
    for (let from = 0; from < 3; from++) sum += weights[at] * matrices[row + from] * positions[vertex * 3 + from];
  }
  return sum;
}

/** @type {(numbers: ArrayBuffer, track: Track, time: number) => number[]} */
function sample(numbers, { property, interpolation, ...spans }, time) {
  const [times, values] = [floats(numbers, spans.times), floats(numbers, spans.values)];
  const value = (/** @type {number} */ key, side = 0) => {
    const at = interpolation === "cubic" ? key * 3 + 1 + side : key;
    return [...values.subarray(at * 4, at * 4 + 4)];
  };
  const next = times.findIndex((key) => key > time);
  if (next <= 0) return value(next === 0 ? 0 : times.length - 1);
  const [from, to, length] = [value(next - 1), value(next), times[next] - times[next - 1]];
  const share = (time - times[next - 1]) / length;
  if (interpolation === "step") return from;
  if (interpolation === "linear") return property === "rotation" ? slerp(from, to, share) : lerp(from, to, share);
  const [leaving, arriving, rest] = [value(next - 1, 1), value(next, -1), 1 - share];
  return lerp(from, to, share * share * (3 - 2 * share)).map(
    (eased, at) => eased + length * share * rest * (leaving[at] * rest - arriving[at] * share),
  );
}

/** @type {(from: number[], to: number[], share: number) => number[]} */
const lerp = (from, to, share) => from.map((value, at) => value + (to[at] - value) * share);

/** @type {(from: number[], to: number[], share: number) => number[]} */
function slerp(from, to, share) {
  const cosine = from.reduce((sum, value, at) => sum + value * to[at], 0);
  const angle = Math.max(Math.acos(Math.min(Math.abs(cosine), 1)), 1e-4);
  const [early, late] = [Math.sin((1 - share) * angle), Math.sin(share * angle) * (cosine < 0 ? -1 : 1)];
  return from.map((value, at) => value * early + to[at] * late);
}

/** @param {Transform} transform Its rotation may have any length. */
function toMatrix({ translation, rotation, scale }) {
  const [x, y, z, w] = rotation.map((value) => (value * Math.SQRT2) / (Math.hypot(...rotation) || 1));
  const rows = [
    [1 - y * y - z * z, x * y - z * w, x * z + y * w],
    [x * y + z * w, 1 - x * x - z * z, y * z - x * w],
    [x * z - y * w, y * z + x * w, 1 - x * x - y * y],
  ];
  return rows.flatMap((row, axis) => [...row.map((value, column) => value * scale[column]), translation[axis]]);
}

/** @type {(outer: number[], inner: number[]) => number[]} */
function multiply(outer, inner) {
  return outer.map((own, at) => {
    const [row, column] = [at - (at % 4), at % 4];
    const turned = outer[row] * inner[column] + outer[row + 1] * inner[4 + column] + outer[row + 2] * inner[8 + column];
    return column === 3 ? turned + own : turned;
  });
}
