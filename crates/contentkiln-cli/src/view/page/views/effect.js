// Effects: their techniques, passes and parameters, and what a pass for OpenGL does to a sprite.

import { viewSettings } from "../address.js";
import { preview } from "../api.js";
import { choices, fill, make, surface } from "../dom.js";
import { board } from "../draw/board.js";
import { checkers, loadPixels, toCanvas } from "../draw/pixels.js";
import { prepare } from "../draw/shading.js";
import { reason, splitName } from "../format.js";

/** @import { Asset } from "../api.js" */
/** @import { Place } from "../draw/board.js" */
/** @import { Effect, Parameter, Pass, Sampler } from "../draw/shading.js" */
/** @import { View } from "../kinds.js" */

/** The key of the sprite's own texture among those of the parameters. */
const SPRITE = "(sprite)";
const LONGEST_SIDE = 2048;
const ONLY_OPENGL = "Only effects for OpenGL are drawn. To see this one drawn, view its project with --platform DesktopGL.";

const freshSettings = () => ({
  mode: "Effect",
  pass: 0,
  /** @type {Record<string, number[]>} */
  values: {},
  /** @type {Record<string, string>} */
  pictures: {},
  place: /** @type {Place | null} */ (null),
});
/** @typedef {ReturnType<typeof freshSettings>} Settings */

/** @type {View["show"]} */
export async function show(asset, signal, catalog) {
  const settings = viewSettings(freshSettings());
  /** @type {Effect} */
  const effect = await preview(asset, signal);
  const shown = { hiddenFacts: ["parameters", "techniques"] };
  if (effect.unread) return { stage: make("pre", "text", effect.unread.text), tools: [effect.unread.reason] };
  if (effect.shaders.length === 0) {
    const values = (/** @type {Parameter} */ { values }) => make("span", "values", values.some(Boolean) && values.join(" "));
    const passes = (/** @type {Pass} */ pass, /** @type {number} */ index) => make("div", "pass", passName(pass, index));
    return { ...shown, stage: listing(effect, passes, values), tools: [make("span", "faint", ONLY_OPENGL)] };
  }

  const allPasses = effect.techniques.flatMap(({ passes }) => passes);
  const pass = () => allPasses[settings.pass] ?? allPasses[0];
  const { elements, tools, update } = await drawing(effect, pass, settings, signal);
  const textures = catalog.assets.filter(({ shape }) => shape === "image");
  const samplers = effect.shaders.flatMap((shader) => shader.samplers);
  const control = (/** @type {Parameter} */ parameter) => {
    if (parameter.values.length) return numberControl(parameter, settings, update);
    const own = samplers.filter((sampler) => effect.parameters[sampler.parameter] === parameter);
    if (own.some(({ slot }) => slot > 0)) return pictureMenu(parameter.name, textures, settings, update);
    return make("span", "faint", own.length > 0 && "The sprite");
  };
  const radio = (/** @type {Pass} */ own, /** @type {number} */ index) => {
    const button = make("input", { type: "radio", name: "pass", checked: own === pass() });
    button.onchange = () => {
      settings.pass = allPasses.indexOf(own);
      update();
    };
    return make("label", "pass", button, passName(own, index));
  };
  const modes = choices(["Effect", "Original", "GLSL"], settings.mode, (mode) => {
    settings.mode = mode;
    update();
  });
  return {
    ...shown,
    stage: make("div", "effect", make("div", "result", ...elements), listing(effect, radio, control)),
    tools: [modes, make("label", {}, "Sprite", pictureMenu(SPRITE, textures, settings, update)), ...tools],
  };
}

/** @type {(pass: Pass, index: number) => string} */
const passName = ({ name }, index) => name || `Pass ${index}`;

/**
 * @param {Effect} effect
 * @param {(pass: Pass, index: number) => Node} showPass
 * @param {(parameter: Parameter) => Node} showValue
 */
function listing({ techniques, parameters }, showPass, showValue) {
  return make(
    "div",
    "listing",
    make("h2", {}, "Techniques and passes"),
    ...techniques.map(({ name, passes }) => make("div", "technique", make("b", {}, name || "Unnamed"), ...passes.map(showPass))),
    make("h2", {}, "Parameters"),
    parameters.length === 0 && make("p", "faint", "None"),
    ...parameters.map((parameter) =>
      make("div", "parameter", make("b", {}, parameter.name), make("span", "type", parameter.typeName), showValue(parameter)),
    ),
  );
}

/**
 * The picture or the source of the chosen pass. `update` brings it in line with the settings.
 * @param {Effect} effect
 * @param {() => Pass} pass
 * @param {Settings} settings
 * @param {AbortSignal} signal
 */
async function drawing(effect, pass, settings, signal) {
  const [source, notice, sample] = [make("pre", { className: "text source", tabIndex: 0 }), make("p", "notice"), samplePicture()];
  /** @type {Map<string, ImageData>} */
  const loaded = new Map();
  /** @type {{pass: Pass, program: ReturnType<typeof prepare>} | null} */
  let prepared = null;
  let [pixels, picture] = [sample, toCanvas(sample, true)];
  const { elements, redraw, tools } = board(
    {
      size: () => [picture.width, picture.height],
      draw(context, zoom) {
        context.fillStyle = checkers(context, zoom);
        context.fillRect(0, 0, picture.width, picture.height);
        context.drawImage(picture, 0, 0);
      },
      describe(x, y) {
        if (x < 0 || y < 0 || x >= pixels.width || y >= pixels.height) return "";
        const at = (Math.floor(y) * pixels.width + Math.floor(x)) * 4;
        return `${Math.floor(x)},${Math.floor(y)}: ${pixels.data.subarray(at, at + 4).join(" ")}`;
      },
    },
    settings,
    signal,
  );
  const run = () => {
    const named = (/** @type {string} */ key) => loaded.get(settings.pictures[key]) ?? sample;
    if (settings.mode === "Original") return named(SPRITE);
    if (prepared?.pass !== pass()) {
      prepared?.program.release();
      prepared = null;
      prepared = { pass: pass(), program: prepare(effect, pass()) };
    }
    const pictureOf = (/** @type {Sampler} */ { slot, parameter }) => named(slot ? effect.parameters[parameter]?.name : SPRITE);
    return prepared.program.draw(named(SPRITE), (parameter) => valuesOf(parameter, settings), pictureOf);
  };
  const update = async () => {
    let failure = "";
    try {
      for (const name of Object.values(settings.pictures).filter((name) => name && !loaded.has(name))) {
        loaded.set(name, await loadPixels(name, signal, { fit: LONGEST_SIDE }));
      }
      signal.throwIfAborted();
      if (settings.mode !== "GLSL") picture = toCanvas((pixels = run()), true);
      // Most parameters start as zeros, which often leaves nothing to see.
      if (settings.mode === "Effect" && !pixels.data.some(Boolean)) failure = "With these values, the pass draws nothing.";
    } catch (error) {
      failure = `This is not drawn: ${reason(error)}.`;
    }
    const shaders = [pass()?.vertexShader, pass()?.pixelShader].flatMap((position) => effect.shaders[position ?? -1] ?? []);
    fill(source, shaders.map(({ glsl }) => glsl).join("\n\n")).hidden = settings.mode !== "GLSL";
    fill(notice, failure).hidden = !failure || !source.hidden;
    for (const element of elements) element.hidden = !source.hidden || !notice.hidden;
    redraw();
  };
  signal.addEventListener("abort", () => prepared?.program.release());
  await update();
  return { elements: [...elements, source, notice], tools, update };
}

/**
 * A matrix of zeros would draw nothing, so it starts as the identity, with which the sprite fills the picture.
 * @param {Parameter} parameter
 * @param {Settings} settings
 */
function valuesOf({ name, rows, columns, isMatrix, values }, settings) {
  if (Object.hasOwn(settings.values, name) && settings.values[name].length === values.length) return settings.values[name];
  if (!isMatrix || values.some(Boolean)) return values;
  return values.map((_, at) => Number(Math.floor(at / columns) % rows === at % columns));
}

/**
 * @param {Parameter} parameter
 * @param {Settings} settings
 * @param {() => void} onChange
 */
function numberControl(parameter, settings, onChange) {
  const [{ name, typeName: type }, values] = [parameter, [...valuesOf(parameter, settings)]];
  const set = (/** @type {number} */ at, /** @type {number[]} */ ...numbers) => {
    if (!numbers.every(Number.isFinite)) return;
    values.splice(at, numbers.length, ...numbers);
    settings.values[name] = values;
    onChange();
  };
  if (values.length > 4) {
    const text = make("input", { type: "text", ariaLabel: name, value: values.join(" "), spellcheck: false });
    text.oninput = () => {
      const typed = text.value.trim().split(/[\s,]+/);
      set(0, ...values.map((_, at) => Number(typed[at] ?? 0)));
    };
    return make("div", "controls", text);
  }
  const inputs = values.map((value, at) => {
    const ariaLabel = values.length > 1 ? `${name} ${at}` : name;
    const input = type.startsWith("bool")
      ? make("input", { type: "checkbox", ariaLabel, checked: Boolean(value) })
      : make("input", { type: "number", ariaLabel, step: type.startsWith("int") ? "1" : "any", value: String(value) });
    input.addEventListener("input", () => set(at, input.type === "checkbox" ? Number(input.checked) : input.valueAsNumber));
    return input;
  });
  if (type !== "float") return make("div", "controls", ...inputs);

  const [input, slider] = [inputs[0], make("input", { type: "range", ariaLabel: `${name} slider` })];
  // It reaches from zero to one, or to the next power of ten beyond what was typed.
  const fit = () => {
    const most = 10 ** Math.ceil(Math.log10(Math.max(Math.abs(values[0]), 1)));
    Object.assign(slider, { min: values[0] < 0 ? -most : 0, max: most, step: most / 100, value: values[0] });
  };
  input.addEventListener("input", fit);
  slider.oninput = () => set(0, (input.valueAsNumber = slider.valueAsNumber));
  fit();
  return make("div", "controls", input, slider);
}

/**
 * @param {string} key
 * @param {Asset[]} textures
 * @param {Settings} settings
 * @param {() => void} onChange
 */
function pictureMenu(key, textures, settings, onChange) {
  if (!textures.some(({ name }) => name === settings.pictures[key])) delete settings.pictures[key];
  const options = textures.map(({ name }) =>
    make("option", { value: name, selected: name === settings.pictures[key] }, splitName(name).join("")),
  );
  const menu = make("select", { ariaLabel: key === SPRITE ? "Sprite" : key }, make("option", { value: "" }, "Test picture"), ...options);
  menu.onchange = () => {
    settings.pictures[key] = menu.value;
    onChange();
  };
  return menu;
}

/** All hues, greys, and both hard and soft edges, premultiplied. */
function samplePicture() {
  const [context, side] = [surface(192, 192), 192];
  const hues = context.createConicGradient(0, side / 2, side / 2);
  for (let turn = 0; turn <= 6; turn += 1) hues.addColorStop(turn / 6, `hsl(${turn * 60} 85% 55%)`);
  context.fillStyle = hues;
  context.roundRect(12, 12, side - 24, side - 24, 32);
  context.fill();
  for (let step = 0; step < 6; step += 1) {
    context.fillStyle = `hsl(0 0% ${step * 20}%)`;
    context.fillRect(36 + step * 20, 132, 20, 24);
  }
  Object.assign(context, { fillStyle: "white", font: "bold 64px sans-serif", textAlign: "center" });
  context.fillText("Kiln", side / 2, 104);
  const pixels = context.getImageData(0, 0, side, side);
  pixels.data.forEach((value, at, data) => at % 4 < 3 && (data[at] = (value * data[at | 3]) / 255));
  return pixels;
}
