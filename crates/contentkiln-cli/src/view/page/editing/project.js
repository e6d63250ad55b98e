// Asks `kiln view --edit` about the project and for edits, one request after another, and says how they ended.

import { byId, fill, make } from "../dom.js";
import { number, reason } from "../format.js";

/**
 * @typedef {{name: string, type: string, usual: string, choices: string[]}} Parameter
 *
 * @typedef {object} Item
 * @property {string} asset
 * @property {boolean} isCopy
 * @property {string} processor
 * @property {string[]} processors Those that it could have.
 * @property {Parameter[] | null} parameters Those of a processor in C# are not known.
 * @property {[string, string][]} values
 *
 * @typedef {{assets: string[], unlisted: boolean}} Asked
 * @typedef {{revision: string, undo: string | null, redo: string | null, items: Item[], unlisted: string[]}} Known
 * @typedef {{severity: string, message: string}} Refusal
 * @typedef {{action: "add", files: string[], copy: boolean} | {action: "remove", assets: string[]}
 *   | {action: "set", assets: string[], processor: string | null, parameters: string[][]}
 *   | {action: "undo" | "redo"}} Edit
 */

const MAX_REFUSALS = 20;
/** @type {Known} */
const NOTHING = { revision: "", undo: null, redo: null, items: [], unlisted: [] };

/** The address has the secret, and the page's requests start from it. */
export const canEdit = location.pathname.startsWith("/edit-");

export class Project {
  known = NOTHING;
  /** Why nothing is known. */
  obstacle = "";
  /** Whether `known` answers what was asked last. */
  isCurrent = false;
  /** @type {Asked} */
  #asked = { assets: [], unlisted: false };
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #isRefreshQueued = false;
  #editsUnderWay = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    byId("history").hidden = false;
    byId("undo").onclick = () => this.edit({ action: "undo" });
    byId("redo").onclick = () => this.edit({ action: "redo" });
  }

  /** Whether what is known may be about to change. */
  get isEditing() {
    return this.#editsUnderWay > 0;
  }

  /** @param {Asked} asked */
  look(asked) {
    if (JSON.stringify(asked) === JSON.stringify(this.#asked)) return;
    [this.#asked, this.isCurrent] = [asked, false];
    this.refresh();
  }

  refresh() {
    if (this.#isRefreshQueued) return;
    this.#isRefreshQueued = true;
    this.#queue = this.#queue.then(async () => {
      this.#isRefreshQueued = false;
      await this.#read();
      this.#show();
    });
  }

  /**
   * Says whether the project was changed.
   * @param {Edit} edit
   */
  edit(edit) {
    return this.#change(async () => edit);
  }

  /**
   * Stores files in the project's folder, and adds them in one step.
   * @param {{name: string, file: File}[]} files
   */
  addNew(files) {
    return this.#change(async (revision, refusals) => {
      const stored = [];
      for (const { name, file } of files) {
        byId("done").textContent = `Copying ${name}…`;
        try {
          stored.push(await post("upload", { revision, name }, file));
        } catch (error) {
          refusals.push({ severity: "error", message: reason(error) });
        }
      }
      return stored.length ? { action: "add", files: stored, copy: false } : null;
    });
  }

  /** @param {(revision: string, refusals: Refusal[]) => Promise<Edit | null>} prepare */
  #change(prepare) {
    // An edit is for the project that the user saw, or for what the edits before it make of that.
    const seen = this.isEditing ? null : this.known.revision;
    this.#editsUnderWay += 1;
    const isChanged = this.#queue.then(async () => {
      const [revision, refusals] = [seen ?? this.known.revision, /** @type {Refusal[]} */ ([])];
      let done = null;
      try {
        const edit = await prepare(revision, refusals);
        const answer = edit && (await post("edit", { revision }, JSON.stringify(edit)));
        done = answer?.done;
        refusals.push(...(answer?.problems ?? []));
      } catch (error) {
        refusals.push({ severity: "error", message: reason(error) });
      }
      await this.#read();
      this.#editsUnderWay -= 1;
      byId("done").textContent = done ?? "";
      showRefusals(refusals);
      this.#show();
      return Boolean(done);
    });
    this.#queue = isChanged;
    return isChanged;
  }

  async #read() {
    const asked = this.#asked;
    try {
      [this.known, this.obstacle] = [await post("project", {}, JSON.stringify(asked)), ""];
    } catch (error) {
      [this.known, this.obstacle] = [NOTHING, reason(error)];
    }
    this.isCurrent = asked === this.#asked;
  }

  #show() {
    for (const step of /** @type {const} */ (["undo", "redo"])) {
      Object.assign(byId(step), { disabled: !this.known[step], title: this.known[step] ?? "" });
    }
    this.#onChange();
  }
}

/**
 * @param {"project" | "edit" | "upload"} what
 * @param {Record<string, string>} query
 * @param {BodyInit} body
 */
async function post(what, query, body) {
  const response = await fetch(`api/${what}?${new URLSearchParams(query)}`, { method: "POST", body }).catch(() => null);
  if (!response?.ok) throw new Error(response ? await response.text() : "kiln view does not answer");
  return response.json();
}

/** @param {Refusal[]} refusals */
function showRefusals(refusals) {
  const box = byId("refusals");
  const cards = refusals
    .slice(0, MAX_REFUSALS)
    .map(({ severity, message }) => make("p", `problem ${severity}`, make("b", {}, severity), message));
  fill(
    box,
    ...cards,
    refusals.length > cards.length && make("p", "faint", `And ${number(refusals.length - cards.length)} more.`),
    make("button", { className: "button", onclick: () => (box.hidden = true) }, "Dismiss"),
  ).hidden = refusals.length === 0;
}
