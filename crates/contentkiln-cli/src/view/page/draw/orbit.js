// A camera that circles a scene. Distances are in radii of the scene, whose middle is at zero.

/** @typedef {{yaw: number, pitch: number, distance: number, target: number[]}} Orbit */

/** The tangent of half the field of view. */
const SPREAD = 0.32;
const RADIANS_A_PIXEL = 0.008;

/** @returns {Orbit} */
export const startingOrbit = () => ({ yaw: 0.65, pitch: 0.45, distance: 3.3, target: [0, 0, 0] });

/**
 * The camera's right, up and backward directions.
 * @param {Orbit} orbit
 */
function axesOf({ yaw, pitch }) {
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [
    [cosYaw, 0, -sinYaw],
    [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
    [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
  ];
}

/**
 * @param {Orbit} orbit
 * @param {number} right In pixels.
 * @param {number} down In pixels.
 */
export function turn(orbit, right, down) {
  orbit.yaw -= right * RADIANS_A_PIXEL;
  orbit.pitch = Math.min(Math.max(orbit.pitch + down * RADIANS_A_PIXEL, -Math.PI / 2), Math.PI / 2);
}

/**
 * @param {Orbit} orbit
 * @param {number} right In heights of the picture.
 * @param {number} down In heights of the picture.
 */
export function slide(orbit, right, down) {
  const [across, up] = axesOf(orbit);
  const reach = 2 * SPREAD * orbit.distance;
  orbit.target = orbit.target.map((value, axis) => value + (up[axis] * down - across[axis] * right) * reach);
}

/**
 * What the vertex shader needs.
 * @param {Orbit} orbit
 * @param {number} aspect
 */
export function cameraOf(orbit, aspect) {
  const axes = axesOf(orbit);
  const [near, far] = [orbit.distance / 100, orbit.distance + 20];
  const spread = SPREAD / Math.min(aspect, 1);
  return {
    axes: axes.flat(),
    eye: orbit.target.map((value, axis) => value + axes[2][axis] * orbit.distance),
    lens: [1 / (spread * aspect), 1 / spread, (far + near) / (near - far), (2 * far * near) / (near - far)],
  };
}
