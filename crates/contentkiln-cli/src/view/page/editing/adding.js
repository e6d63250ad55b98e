// Adding files: those in the project's folder that it does not list, and those that are dropped on the page.

import { state, viewSettings } from "../address.js";
import { byId, fill, icon, keepingFocus, make } from "../dom.js";
import { counted, number, splitName } from "../format.js";
import { PLUS_SIGN } from "../kinds.js";

/** @import { Catalog } from "../api.js" */
/** @import { Project } from "./project.js" */

const MAX_SHOWN = 500;

export class Adding {
  #project;
  #catalog;
  /** @type {Set<string>} */
  #ticked = new Set();
  /** @type {Map<string, string>} An asset that is built from each file. */
  #readers = new Map();
  #shown = "";
  #list = make("div", "unlisted");
  #filter = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the files" });
  #all = make("input", { type: "checkbox" });
  #add = make("button", { className: "button main", title: "A file that no importer takes is copied" }, "Add");
  #copy = make("button", "button", "Add as copies");
  #folder = make("input", { type: "text", placeholder: "the project's folder", spellcheck: false });

  /**
   * @param {Project} project
   * @param {() => Catalog} catalog
   */
  constructor(project, catalog) {
    this.#project = project;
    this.#catalog = catalog;
    const chooser = make("input", { type: "file", multiple: true, hidden: true });
    chooser.onchange = () => {
      this.#store([...(chooser.files ?? [])].map((file) => ({ name: file.name, file })));
      chooser.value = "";
    };
    const choose = make("button", { className: "button", onclick: () => chooser.click() }, "Choose files…");
    /** @type {[Node, string, ...Node[]]} What the inspector shows. */
    this.parts = [
      icon(PLUS_SIGN),
      "Add files",
      make("div", "tools", make("label", {}, this.#all, "All unused"), this.#filter, this.#add, this.#copy),
      make("div", "stage", this.#list),
      make("div", "tools", choose, make("label", "into", "or drop them, into", this.#folder), chooser),
    ];
    this.#filter.oninput = this.#folder.oninput = () => {
      Object.assign(settings(), { filter: this.#filter.value, folder: this.#folder.value });
      this.show();
    };
    this.#all.onchange = () => {
      this.#ticked = new Set(this.#all.checked ? this.#matching().filter((file) => !this.#readers.has(file)) : []);
      this.show();
    };
    for (const button of [this.#add, this.#copy]) {
      button.onclick = () => {
        const files = this.#matching().filter((file) => this.#ticked.has(file));
        this.#ticked.clear();
        this.#all.focus();
        project.edit({ action: "add", files, copy: button === this.#copy });
      };
    }
    this.#takeDrops();
  }

  show() {
    const { filter, folder } = settings();
    if (this.#filter.value !== filter) this.#filter.value = filter;
    if (this.#folder.value !== folder) this.#folder.value = folder;
    this.#readers = new Map(this.#catalog().assets.flatMap(({ name, sources }) => sources.map((source) => [source, name])));
    const [files, { isCurrent, obstacle, known }] = [this.#matching(), this.#project];
    const count = files.filter((file) => this.#ticked.has(file)).length;
    const checked = count > 0 && files.every((file) => this.#ticked.has(file) || this.#readers.has(file));
    Object.assign(this.#all, { checked, indeterminate: count > 0 && !checked });
    this.#add.disabled = this.#copy.disabled = count === 0;
    this.#add.textContent = count ? `Add ${counted(count, "file")}` : "Add";

    const none = known.unlisted.length ? "Nothing matches." : "The project lists every file in its folder.";
    const notice = files.length ? "" : obstacle || (isCurrent ? none : "Reading…");
    const rows = files.slice(0, MAX_SHOWN).map((file) => ({ file, reader: this.#readers.get(file) }));
    const shown = JSON.stringify([notice, rows, files.length]);
    if (shown !== this.#shown) {
      this.#shown = shown;
      const more = files.length > rows.length && make("p", "faint", `And ${number(files.length - rows.length)} more.`);
      const children = [notice && make("p", "notice", notice), ...rows.map((row) => this.#row(row)), more];
      keepingFocus(this.#list, () => fill(this.#list, ...children));
    }
    for (const box of this.#list.querySelectorAll("input")) box.checked = this.#ticked.has(box.name);
  }

  /** Those that nothing is built from come first. */
  #matching() {
    const words = this.#filter.value.toLowerCase().split(/\s+/);
    const files = this.#project.known.unlisted.filter((file) => words.every((word) => file.toLowerCase().includes(word)));
    return files.sort((one, other) => Number(this.#readers.has(one)) - Number(this.#readers.has(other)));
  }

  /** @param {{file: string, reader: string | undefined}} row */
  #row({ file, reader }) {
    const box = make("input", { type: "checkbox", name: file });
    box.onchange = () => {
      if (box.checked) this.#ticked.add(file);
      else this.#ticked.delete(file);
      this.show();
    };
    const [folder] = splitName(file);
    const name = make("span", {}, make("span", "faint", folder), file.slice(folder.length));
    return make("label", {}, box, name, reader && make("span", "faint", `read by ${splitName(reader).join("")}`));
  }

  /** Where new files go: the folder that was typed, or that of the open asset's source. */
  #destination() {
    const source = this.#catalog().byName.get(state.name ?? "")?.sources[0] ?? "";
    const beside = source.startsWith("../") ? "" : splitName(source)[0];
    const parts = (state.panel === "add" ? this.#folder.value.trim() : beside).split(/[/\\]/);
    return parts.map((part) => part && `${part}/`).join("");
  }

  /** @param {{name: string, file: File}[]} files */
  #store(files) {
    const folder = this.#destination();
    if (files.length) this.#project.addNew(files.map(({ name, file }) => ({ name: folder + name, file })));
  }

  #takeDrops() {
    const veil = byId("drop");
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const folder = this.#destination() || "the project's folder";
      Object.assign(veil, { hidden: false, textContent: `Drop to copy into ${folder}, and add` });
    });
    veil.ondragleave = () => (veil.hidden = true);
    addEventListener("drop", async (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      veil.hidden = true;
      const found = [...event.dataTransfer.items].map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? filesIn(entry) : file ? [{ name: file.name, file }] : [];
      });
      this.#store((await Promise.all(found)).flat());
    });
  }
}

const settings = () => viewSettings({ filter: "", folder: "" });

/**
 * A dropped file, or the files in a dropped folder but for hidden ones.
 * @param {FileSystemEntry} entry
 * @returns {Promise<{name: string, file: File}[]>}
 */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files.flat();
    for (const inner of batch) files.push(await filesIn(inner));
  }
}
