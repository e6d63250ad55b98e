// Draws scenes with WebGL 2. Browsers allow few contexts, so all scenes share one and are copied out of it.

import { make } from "../dom.js";
import { cameraOf } from "./orbit.js";

/** @import { Orbit } from "./orbit.js" */
/** @import { Bone, Clip, Joint } from "./pose.js" */

/**
 * @typedef {[number, number]} Span The first of some of a scene's numbers, and their count.
 *
 * @typedef {object} Part
 * @property {string} group
 * @property {"triangles" | "lines" | "points"} shape
 * @property {number[] | null} tint With none, the colour follows the height.
 * @property {string | null} texture
 * @property {Span} positions
 * @property {Span} indices
 * @property {Span | null} normals
 * @property {Span | null} coordinates
 * @property {Span | null} colours
 * @property {number | null} skin
 * @property {Span | null} joints Four of its skin's for each vertex.
 * @property {Span | null} weights
 *
 * @typedef {object} Scene
 * @property {Part[]} parts
 * @property {ArrayBuffer} numbers
 * @property {Map<string, HTMLCanvasElement>} pictures
 * @property {Bone[]} bones
 * @property {Joint[][]} skins
 * @property {Clip[]} clips
 *
 * @typedef {{least: number[], most: number[]}} Box Its lowest and its highest corner.
 *
 * @typedef {{orbit: Orbit, hidden: string[], isWireframe: boolean, hasFloor: boolean}} Look
 */

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 coordinate;
layout(location = 3) in vec3 colour;
layout(location = 4) in vec4 joints;
layout(location = 5) in vec4 weights;
uniform mat3x4 skin[72];
uniform bool isSkinned;
uniform vec4 sphere, lens;
uniform mat3 axes;
uniform vec3 eye;
uniform float pointSize;
out vec3 seen, facing, painted;
out vec2 spot;
out float height;
void main() {
  mat3x4 posed = mat3x4(isSkinned ? 0.0 : 1.0);
  for (int at = 0; isSkinned && at < 4; at++) posed += skin[int(joints[at])] * weights[at];
  seen = ((vec4(position, 1.0) * posed - sphere.xyz) / sphere.w - eye) * axes;
  facing = vec4(normal, 0.0) * posed * axes;
  painted = colour;
  spot = coordinate;
  height = position.y;
  gl_Position = vec4(seen.xy * lens.xy, seen.z * lens.z + lens.w, -seen.z);
  gl_PointSize = pointSize;
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform sampler2D picture;
uniform vec3 tint;
uniform vec2 heights;
uniform bool isLit, isTextured, isGround;
in vec3 seen, facing, painted;
in vec2 spot;
in float height;
out vec4 result;
vec3 ground(float share) {
  vec3 low = mix(vec3(0.16, 0.36, 0.42), vec3(0.38, 0.6, 0.33), smoothstep(0.0, 0.25, share));
  vec3 high = mix(vec3(0.66, 0.56, 0.4), vec3(0.96), smoothstep(0.7, 1.0, share));
  return mix(low, high, smoothstep(0.3, 0.65, share));
}
void main() {
  vec3 across = normalize(cross(normalize(dFdx(seen)), normalize(dFdy(seen))));
  vec4 texel = isTextured ? texture(picture, spot) : vec4(1.0);
  if (texel.a < 0.1) discard;
  vec3 colour = texel.rgb * painted * (isGround ? ground((height - heights.x) / heights.y) : tint);
  if (isLit) {
    vec3 normal = facing == vec3(0.0) ? across : normalize(dot(facing, across) < 0.0 ? -facing : facing);
    colour *= 0.3 + 0.62 * max(dot(normal, vec3(-0.52, 0.66, 0.54)), 0.0) + 0.18 * max(normal.z, 0.0);
  }
  result = vec4(colour, 1.0);
}`;

const FLOOR_CELLS = 12;
const FLOOR_TINT = [0.2, 0.22, 0.26];

/** @type {{gl: WebGL2RenderingContext, program: WebGLProgram} | undefined} */
let shared;

function start() {
  const gl = make("canvas").getContext("webgl2");
  if (!gl) throw new Error("this browser has no WebGL 2");
  const program = gl.createProgram();
  for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, type === gl.VERTEX_SHADER ? VERTEX_SHADER : FRAGMENT_SHADER);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
  gl.useProgram(program);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.POLYGON_OFFSET_FILL);
  gl.polygonOffset(1, 1);
  return { gl, program };
}

/**
 * Its middle and its radius.
 * @param {Box} box
 */
export function sphereAround({ least, most }) {
  const middle = least.map((value, axis) => (value + most[axis]) / 2);
  return [...middle, Math.hypot(...middle.map((value, axis) => value - least[axis])) || 1];
}

/**
 * Puts a scene on the graphics card, where it stays until `release`.
 * @param {Scene} scene
 * @param {Box} box What it fills.
 * @param {number[]} sphere The middle and the radius of what the camera circles.
 */
export function upload({ parts, numbers, pictures }, { least, most }, sphere) {
  if (!shared || shared.gl.isContextLost()) shared = start();
  const { gl, program } = shared;
  const uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);

  /** @type {WebGLBuffer[]} */
  const buffers = [];
  const store = (/** @type {number} */ target, /** @type {AllowSharedBufferSource} */ data) => {
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, data, gl.STATIC_DRAW);
    buffers.push(buffer);
    return buffer;
  };
  const vertices = store(gl.ARRAY_BUFFER, numbers);
  const floor = store(gl.ARRAY_BUFFER, floorLines(sphere[0], least[1], sphere[2], sphere[3]));
  const textures = new Map([...pictures].map(([name, picture]) => [name, toTexture(gl, picture)]));
  /** @type {Map<Part, WebGLBuffer>[]} As stored, and as the edges of triangles. */
  const indexBuffers = [new Map(), new Map()];

  /** @type {(buffer: WebGLBuffer, spans: (Span | null)[]) => void} */
  const bind = (buffer, spans) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    [3, 3, 2, 3, 4, 4].forEach((size, location) => {
      const [span, absent] = [spans[location], location === 3 ? 1 : 0];
      gl.vertexAttrib3f(location, absent, absent, absent);
      if (!span) return gl.disableVertexAttribArray(location);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, span[0] * 4);
    });
  };
  /** @type {(tint: number[] | null, isLit: boolean, texture?: WebGLTexture) => void} */
  const paint = (tint, isLit, texture) => {
    gl.uniform3fv(uniform("tint"), tint ?? [1, 1, 1]);
    gl.uniform1i(uniform("isGround"), Number(!tint));
    gl.uniform1i(uniform("isLit"), Number(isLit));
    gl.uniform1i(uniform("isTextured"), Number(Boolean(texture)));
    gl.bindTexture(gl.TEXTURE_2D, texture ?? null);
  };
  const pose = (/** @type {Float32Array | null} */ matrices) => {
    gl.uniform1i(uniform("isSkinned"), Number(Boolean(matrices?.length)));
    if (matrices?.length) gl.uniformMatrix3x4fv(uniform("skin"), false, matrices);
  };
  /** @type {(part: Part, isWireframe: boolean, skins: Float32Array[]) => void} */
  const drawPart = (part, isWireframe, skins) => {
    const asEdges = isWireframe && part.shape === "triangles";
    const shape = asEdges ? "lines" : part.shape;
    const [first, count] = part.indices;
    const [known, indices] = [indexBuffers[Number(asEdges)], new Uint32Array(numbers, first * 4, count)];
    const buffer = known.get(part) ?? store(gl.ELEMENT_ARRAY_BUFFER, asEdges ? edgesOf(indices) : indices);
    known.set(part, buffer);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer);
    bind(vertices, [part.positions, part.normals, part.coordinates, part.colours, part.joints, part.weights]);
    pose(skins[part.skin ?? -1]);
    paint(part.tint, shape === "triangles", textures.get(part.texture ?? ""));
    const mode = { triangles: gl.TRIANGLES, lines: gl.LINES, points: gl.POINTS }[shape];
    gl.drawElements(mode, asEdges ? count * 2 : count, gl.UNSIGNED_INT, 0);
  };

  return {
    /** @type {(target: CanvasRenderingContext2D, look: Look, skins: Float32Array[]) => void} */
    draw(target, { orbit, hidden, isWireframe, hasFloor }, skins) {
      const { width, height } = target.canvas;
      if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      const { axes, eye, lens } = cameraOf(orbit, width / height);
      gl.uniformMatrix3fv(uniform("axes"), false, axes);
      gl.uniform3fv(uniform("eye"), eye);
      gl.uniform4fv(uniform("lens"), lens);
      gl.uniform4fv(uniform("sphere"), sphere);
      gl.uniform2f(uniform("heights"), least[1], most[1] - least[1] || 1);
      gl.uniform1f(uniform("pointSize"), Math.max(height / 140, 2));
      const left = new Set(hidden);
      for (const part of parts) if (!left.has(part.group)) drawPart(part, isWireframe, skins);
      if (hasFloor) {
        bind(floor, [[0, 0]]);
        pose(null);
        paint(FLOOR_TINT, false);
        gl.drawArrays(gl.LINES, 0, (FLOOR_CELLS + 1) * 4);
      }
      target.drawImage(gl.canvas, 0, 0);
    },
    release() {
      for (const buffer of buffers) gl.deleteBuffer(buffer);
      for (const texture of textures.values()) gl.deleteTexture(texture);
    },
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {HTMLCanvasElement} picture
 */
function toTexture(gl, picture) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  return texture;
}

/** @param {Uint32Array} corners */
function edgesOf(corners) {
  const ends = [0, 1, 1, 2, 2, 0];
  return new Uint32Array(corners.length * 2).map((_, at) => corners[Math.floor(at / 6) * 3 + ends[at % 6]]);
}

/** @type {(x: number, y: number, z: number, reach: number) => Float32Array} */
function floorLines(x, y, z, reach) {
  const offsets = Array.from({ length: FLOOR_CELLS + 1 }, (_, line) => ((line / FLOOR_CELLS) * 2 - 1) * reach);
  const lines = offsets.map((offset) => [
    [x + offset, y, z - reach, x + offset, y, z + reach],
    [x - reach, y, z + offset, x + reach, y, z + offset],
  ]);
  return new Float32Array(lines.flat(2));
}
