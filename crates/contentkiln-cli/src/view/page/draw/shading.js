// Runs one pass of an OpenGL effect over a picture, as `SpriteBatch` does when it draws into a render target.

import { make } from "../dom.js";

/**
 * @typedef {{name: string, typeName: string, rows: number, columns: number, isMatrix: boolean, values: number[]}} Parameter
 * @typedef {{name: string, vertexShader: number | null, pixelShader: number | null}} Pass
 * @typedef {{name: string, slot: number, parameter: number, addressModes: number[] | null, isPointFiltered: boolean}} Sampler
 * @typedef {{glsl: string, uniformArrays: number[], inputs: [string, string][], samplers: Sampler[]}} Shader
 * @typedef {{name: string, registers: number, members: [number, number][]}} UniformArray
 *
 * @typedef {object} Effect
 * @property {Parameter[]} parameters
 * @property {{name: string, passes: Pass[]}[]} techniques
 * @property {Shader[]} shaders
 * @property {UniformArray[]} uniformArrays
 * @property {{text: string, reason: string} | null} unread
 */

/** @type {Shader} It stands in for `SpriteBatch`'s own, and so has its outputs' names. */
const SPRITE_SHADER = {
  glsl: `attribute vec4 corner, spot; varying vec4 vFrontColor, vTexCoord0;
    void main() { gl_Position = corner * vec4(1, -1, 1, 1); vFrontColor = vec4(1); vTexCoord0 = spot; }`,
  uniformArrays: [],
  inputs: [["corner", "POSITION0"], ["spot", "TEXCOORD0"]],
  samplers: [],
};

/** @type {Record<string, number[]>} Two numbers for each corner of a sprite that fills the target. */
const CORNERS = { POSITION0: [-1, 1, 1, 1, -1, -1, 1, -1], TEXCOORD0: [0, 0, 1, 0, 0, 1, 1, 1] };

/** @type {WebGL2RenderingContext | null} */
let shared = null;

/**
 * Throws if this is no pass for sprites. What it takes is held until `release`.
 * @param {Effect} effect
 * @param {Pass} pass
 */
export function prepare({ parameters, shaders, uniformArrays }, { vertexShader, pixelShader }) {
  if (pixelShader === null) throw new Error("the pass has no pixel shader");
  const stages = [vertexShader === null ? SPRITE_SHADER : shaders[vertexShader], shaders[pixelShader]];
  const foreign = stages[0].inputs.find(([, semantic]) => !(semantic in CORNERS) && semantic !== "COLOR0");
  if (foreign) throw new Error(`it needs ${foreign[1]}, which a sprite does not have`);
  const samplers = stages.flatMap((stage) => stage.samplers);
  const solid = samplers.map(({ parameter }) => parameters[parameter]).find((it) => /3D|Cube/.test(it?.typeName));
  if (solid) throw new Error(`${solid.name} is not a flat texture`);

  if (!shared || shared.isContextLost()) shared = make("canvas").getContext("webgl2");
  if (!shared) throw new Error("this browser has no WebGL 2");
  const gl = shared;
  const program = link(gl, stages);
  return {
    samplers,
    release: () => gl.deleteProgram(program),
    /**
     * @param {ImageData} sprite
     * @param {(parameter: Parameter) => number[]} valuesOf
     * @param {(sampler: Sampler) => ImageData} pictureOf
     */
    draw(sprite, valuesOf, pictureOf) {
      gl.useProgram(program);
      gl.uniform4f(gl.getUniformLocation(program, "posFixup"), 1, -1, 0, 0);
      for (const array of stages.flatMap((stage) => stage.uniformArrays.map((position) => uniformArrays[position]))) {
        setArray(gl, program, array.name, registersOf(array, parameters, valuesOf));
      }
      const textures = samplers.map((sampler, unit) => {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.uniform1i(gl.getUniformLocation(program, sampler.name), unit);
        return bindTexture(gl, pictureOf(sampler), sampler);
      });
      const result = drawSprite(gl, program, stages[0], sprite);
      for (const texture of textures) gl.deleteTexture(texture);
      return result;
    },
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Shader[]} stages
 */
function link(gl, stages) {
  const program = gl.createProgram();
  const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, stage) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, forWebGl(stages[stage].glsl, stage === 0));
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    const log = gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? "" : gl.getShaderInfoLog(shader);
    gl.deleteShader(shader);
    return log;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  const log = (logs.join("") || gl.getProgramInfoLog(program) || "").replaceAll("\0", "").trim();
  gl.deleteProgram(program);
  throw new Error(`WebGL refuses it: ${log}`);
}

/**
 * Effects have the GLSL of OpenGL 2, whose features are all in WebGL 2 under newer names.
 * @param {string} glsl
 * @param {boolean} isVertexShader
 */
function forWebGl(glsl, isVertexShader) {
  const body = glsl
    .replace(/^\s*#\s*(version|extension)\b.*/gm, "")
    .replace(/\bmediump\b/g, "highp")
    .replace(/\battribute\b/g, "in")
    .replace(/\bvarying\b/g, isVertexShader ? "out" : "in")
    .replace(/\btexture(?:2D|3D|Cube)(Proj|Lod|Grad|)(?:ARB|EXT)?\b/g, "texture$1")
    .replace(/\bgl_FragColor\b/g, "gl_FragData[0]")
    .replace(/\bgl_FragData\b/g, "renderTargets");
  const targets = isVertexShader ? "" : "layout(location = 0) out vec4 renderTargets[4];";
  return `#version 300 es\nprecision highp float; ${targets}\n${body}`;
}

/**
 * @param {UniformArray} array
 * @param {Parameter[]} parameters
 * @param {(parameter: Parameter) => number[]} valuesOf
 */
function registersOf({ registers, members }, parameters, valuesOf) {
  const numbers = new Float32Array(registers * 4);
  for (const [position, first] of members.filter(([position]) => position < parameters.length)) {
    const { rows, columns, isMatrix } = parameters[position];
    valuesOf(parameters[position]).forEach((value, at) => {
      const [element, row, column] = [Math.floor(at / (rows * columns)), Math.floor(at / columns) % rows, at % columns];
      const [register, lane] = isMatrix ? [element * columns + column, row] : [element * rows + row, column];
      numbers[(first + register) * 4 + lane] = value;
    });
  }
  return numbers;
}

/**
 * `mgfxc` has arrays of integers and of booleans too.
 * @type {(gl: WebGL2RenderingContext, program: WebGLProgram, name: string, numbers: Float32Array) => void}
 */
function setArray(gl, program, name, numbers) {
  const location = gl.getUniformLocation(program, name);
  if (name.endsWith("_ivec4")) gl.uniform4iv(location, Int32Array.from(numbers));
  else if (name.endsWith("_bool")) gl.uniform1fv(location, numbers.filter((_, at) => at % 4 === 0));
  else gl.uniform4fv(location, numbers);
}

/** @type {(gl: WebGL2RenderingContext, pixels: ImageData, sampler: Sampler) => WebGLTexture} */
function bindTexture(gl, { data, width, height }, { addressModes, isPointFiltered }) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
    gl.texParameteri(gl.TEXTURE_2D, filter, isPointFiltered ? gl.NEAREST : gl.LINEAR);
  }
  [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T].forEach((direction, axis) => {
    const mode = [gl.REPEAT, gl.CLAMP_TO_EDGE, gl.MIRRORED_REPEAT][addressModes?.[axis] ?? 1];
    gl.texParameteri(gl.TEXTURE_2D, direction, mode ?? gl.CLAMP_TO_EDGE);
  });
  return texture;
}

/** @type {(gl: WebGL2RenderingContext, program: WebGLProgram, vertexShader: Shader, size: ImageData) => ImageData} */
function drawSprite(gl, program, { inputs }, { width, height }) {
  const [vertices, frame, target] = [gl.createVertexArray(), gl.createFramebuffer(), gl.createRenderbuffer()];
  gl.bindVertexArray(vertices);
  const buffers = inputs.map(([name, semantic]) => {
    const [location, buffer] = [gl.getAttribLocation(program, name), gl.createBuffer()];
    if (location < 0) return buffer;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(CORNERS[semantic] ?? Array(16).fill(1)), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, semantic in CORNERS ? 2 : 4, gl.FLOAT, false, 0, 0);
    return buffer;
  });
  gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
  gl.bindRenderbuffer(gl.RENDERBUFFER, target);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, width, height);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  const result = new ImageData(width, height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, result.data);
  for (const buffer of buffers) gl.deleteBuffer(buffer);
  gl.deleteVertexArray(vertices);
  gl.deleteFramebuffer(frame);
  gl.deleteRenderbuffer(target);
  return result;
}
