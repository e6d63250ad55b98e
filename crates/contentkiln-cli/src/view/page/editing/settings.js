// The form for the selected items: their processor, and the parameters that they all have.

import { fill, keepingFocus, make } from "../dom.js";
import { bytes, counted, totalSize } from "../format.js";

/** @import { Catalog } from "../api.js" */
/** @import { Item, Parameter, Project } from "./project.js" */

/** @typedef {{element: HTMLElement, show: (value: string | null) => void}} Field Items that differ have no value. */

const MIXED = "Mixed";

export class SettingsForm {
  #element;
  #project;
  #remove;
  #size = make("span", "size faint");
  /** Tells when other controls are needed. Otherwise they stay, with what is being typed in them. */
  #layout = "";
  /** @type {((items: Item[]) => void)[]} */
  #updates = [];
  /** The size of the selection before it was first edited. */
  #earlier = { selection: "", size: 0, isEdited: false };

  /**
   * @param {HTMLElement} element
   * @param {Project} project
   * @param {() => void} remove
   */
  constructor(element, project, remove) {
    this.#element = element;
    this.#project = project;
    this.#remove = remove;
  }

  /**
   * @param {string[]} selected
   * @param {Catalog} catalog
   */
  show(selected, catalog) {
    const { known, obstacle, isCurrent, isEditing } = this.#project;
    const hidden = !selected.some((name) => catalog.byName.has(name));
    Object.assign(this.#element, { hidden, inert: !isCurrent });
    if (!isCurrent || hidden) return;
    const { items } = known;
    this.#showSize(items, catalog);
    if (isEditing) return;
    const built = items.filter(({ isCopy }) => !isCopy);
    const layout = JSON.stringify([obstacle, items.map(({ asset, processor, values }) => [asset, processor, values.map(([name]) => name)])]);
    if (layout !== this.#layout) {
      [this.#layout, this.#updates] = [layout, []];
      const title = items.length > 1 ? counted(items.length, "item") : "Settings";
      const remove = make("button", { className: "button", onclick: this.#remove, title: "Its file is kept" }, "Remove");
      const top = make("header", {}, make("h2", {}, title), this.#size, items.length > 0 && remove);
      const note = obstacle || noteOn(items, built);
      const fields = built.length > 0 && make("div", "fields", ...this.#fields(built));
      keepingFocus(this.#element, () => fill(this.#element, top, note && make("p", "faint", note), fields));
    }
    for (const update of this.#updates) update(built);
  }

  /**
   * @param {Item[]} items
   * @param {Catalog} catalog
   */
  #showSize(items, { byName }) {
    const selection = JSON.stringify(items.map(({ asset }) => asset));
    const size = totalSize(items.flatMap(({ asset }) => byName.get(asset) ?? []));
    if (selection !== this.#earlier.selection || !this.#earlier.isEdited) this.#earlier = { selection, size, isEdited: false };
    const change = size === this.#earlier.size ? "" : `, was ${bytes(this.#earlier.size)}`;
    this.#size.textContent = items.length ? bytes(size) + change : "";
  }

  /** @param {Item[]} items */
  #fields(items) {
    /** @type {(processor: string | null, ...parameters: string[][]) => void} */
    const set = (processor, ...parameters) => {
      this.#earlier.isEdited = true;
      this.#project.edit({ action: "set", assets: items.map(({ asset }) => asset), processor, parameters });
    };
    const processors = items[0].processors.filter((name) => items.every((item) => item.processors.includes(name)));
    const processor = menu(processors, "Processor", (name) => set(name));
    this.#updates.push((now) => processor.show(agreed(now.map((item) => item.processor))));

    const isEverywhere = (/** @type {Parameter} */ { name, type }) =>
      items.every((item) => parametersOf(item).some((own) => own.name === name && own.type === type));
    const rows = parametersOf(items[0])
      .filter(isEverywhere)
      .map((parameter) => {
        const { name, usual } = parameter;
        const field = fieldFor(parameter, (value) => set(null, [name, value]));
        const title = `Set ${name} to its default, ${usual.trim() ? usual : `"${usual}"`}`;
        const reset = make("button", { className: "reset", title, ariaLabel: title, onclick: () => set(null, [name, usual]) }, "↺");
        this.#updates.push((now) => {
          const value = agreed(now.map(({ values }) => values.findLast(([own]) => own === name)?.[1] ?? ""));
          field.show(value);
          reset.disabled = value === usual || !items[0].parameters;
        });
        return make("div", "field", make("label", {}, make("span", {}, name), field.element), reset);
      });
    return [
      make("div", "field wide", make("label", {}, make("span", {}, "Processor"), processor.element)),
      ...rows,
      items.every(({ parameters }) => !parameters) && newParameter((pair) => set(null, pair)),
    ];
  }
}

/**
 * @param {Item[]} items
 * @param {Item[]} built
 */
function noteOn(items, built) {
  if (items.length === 0) return "The project does not list this. An asset that another one asks for has no settings of its own.";
  if (built.length === 0) return "Copied as it is, with no processor.";
  return built.some(({ parameters }) => !parameters) ? "Only the game's C# knows this processor, so values are not checked." : "";
}

/**
 * @param {Item} item
 * @returns {Parameter[]}
 */
function parametersOf({ parameters, values }) {
  return parameters ?? [...new Map(values).keys()].map((name) => ({ name, type: "String", usual: "", choices: [] }));
}

/** @param {string[]} values */
const agreed = (values) => (values.every((value) => value === values[0]) ? values[0] : null);

/**
 * @param {Parameter} parameter
 * @param {(value: string) => void} onChange
 * @returns {Field}
 */
function fieldFor({ name, type, choices }, onChange) {
  if (type === "Boolean") {
    const box = make("input", { type: "checkbox", name, onchange: () => onChange(box.checked ? "True" : "False") });
    const show = (/** @type {string | null} */ value) =>
      Object.assign(box, { checked: value === "True", indeterminate: !choices.includes(value ?? "") });
    return { element: box, show };
  }
  if (choices.length && !type.endsWith("[]")) return menu(type.endsWith("?") ? ["", ...choices] : choices, name, onChange);

  const input = make("input", { type: "text", name, title: type, spellcheck: false, autocomplete: "off" });
  input.onchange = () => onChange((input.defaultValue = input.value));
  // A space cannot be seen, and would stay in front of what is typed.
  input.onfocus = () => input.value.trim() || input.select();
  const picker = type === "Color" ? make("input", { type: "color", ariaLabel: `Pick ${name}` }) : null;
  picker?.addEventListener("change", () => {
    const channels = [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16));
    onChange([...channels, input.value.split(",")[3] ?? 255].join());
  });
  return {
    element: make("span", "entry", input, picker),
    show(value) {
      if (input.matches(":focus") && input.value !== input.defaultValue) return;
      input.placeholder = value === null ? MIXED : "";
      input.value = input.defaultValue = value ?? "";
      const channels = input.value.split(",", 3).map((channel) => Number(channel).toString(16).padStart(2, "0"));
      if (picker) picker.value = /^[\da-f]{6}$/.test(channels.join("")) ? `#${channels.join("")}` : "#000000";
    },
  };
}

/**
 * It can also show a value that is none of its choices.
 * @param {string[]} choices
 * @param {string} name
 * @param {(value: string) => void} onChange
 * @returns {Field}
 */
function menu(choices, name, onChange) {
  const other = make("option", { disabled: true });
  const select = make("select", { name }, ...choices.map((value) => make("option", { value }, value || "Not set")), other);
  select.onchange = () => onChange(select.value);
  return {
    element: select,
    show(value) {
      const position = value === null ? -1 : choices.indexOf(value);
      Object.assign(other, { hidden: position >= 0, textContent: position >= 0 ? "" : (value ?? MIXED) || "Not set" });
      select.selectedIndex = position >= 0 ? position : choices.length;
    },
  };
}

/** @param {(pair: string[]) => void} onEnter */
function newParameter(onEnter) {
  const input = make("input", { type: "text", name: "New parameter", placeholder: "Name=Value", pattern: "[^=]+=.*" });
  input.onchange = () => {
    const at = input.value.indexOf("=");
    if (input.reportValidity() && at > 0) onEnter([input.value.slice(0, at).trim(), input.value.slice(at + 1)]);
  };
  return make("div", "field", make("label", {}, make("span", {}, "New parameter"), input));
}
