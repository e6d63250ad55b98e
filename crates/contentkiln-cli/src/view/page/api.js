// Everything that the page asks of `kiln view`.

/**
 * @typedef {"image" | "font" | "mesh" | "scene" | "sprites" | "sound" | "video" | "tree" | "text" | "shading"} Shape
 *
 * @typedef {object} Asset
 * @property {string} name
 * @property {string} kind The category that it is listed under. A builder may add its own.
 * @property {Shape | null} shape Picks its view. There is none until it has been read.
 * @property {string} caption
 * @property {number} size
 * @property {string} stamp Changes with the file.
 * @property {string} version Changes with the file and with the assets that it uses.
 * @property {string} keywords What a search looks in.
 * @property {string[]} sources
 * @property {{written: string, name: string | null}[]} uses
 * @property {Problem[]} problems
 *
 * @typedef {object} Problem
 * @property {string | null} asset
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {string | null} hint
 * @property {string | null} place
 * @property {[string, string] | null} excerpt A line of the source, cut in two at the column.
 *
 * @typedef {object} Catalog
 * @property {string} title
 * @property {boolean} isBusy
 * @property {Asset[]} assets In order of name.
 * @property {Map<string, Asset>} byName
 * @property {Problem[]} problems
 *
 * @typedef {"live" | "busy" | "lost"} Connection
 */

const POLL_MS = 250;
/** The status that says that the catalog is the same, but that a build is under way. */
const BUILDING = 202;

/**
 * @param {"facts" | "preview" | "pixels" | "pixel" | "geometry" | "media"} what
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {Record<string, number>} [options]
 */
export async function ask(what, name, signal, options = {}) {
  const query = new URLSearchParams({ name });
  for (const [key, value] of Object.entries(options)) query.set(key, String(value));
  const response = await fetch(`api/${what}?${query}`, { signal });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * What it takes to draw an asset. Each view knows the shape of its own.
 * @param {Asset} asset
 * @param {AbortSignal} signal
 */
export async function preview(asset, signal) {
  return (await ask("preview", asset.name, signal)).json();
}

/** @param {string} name */
export const isXnb = (name) => /\.xnb$/i.test(name);

/**
 * Reports each new catalog, and after every look what the server is doing. A hidden page does not look.
 * @param {(catalog: Catalog) => void} onChange
 * @param {(connection: Connection) => void} onLook
 */
export async function followCatalog(onChange, onLook) {
  let isBusy = true;
  for (let revision = ""; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    if (document.hidden && revision) continue;
    const answer = await fetch(`api/catalog?unless=${revision}`)
      .then((response) => (response.status === 200 ? response.json() : { status: response.status }))
      .catch(() => null);
    if (answer?.contents) {
      [revision, isBusy] = [answer.revision, answer.contents.isBusy];
      onChange(link(answer.contents));
    }
    onLook(!answer || answer.status >= 400 ? "lost" : isBusy || answer.status === BUILDING ? "busy" : "live");
  }
}

/** @param {Catalog} catalog As it was sent, without what follows from the rest. */
function link(catalog) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  catalog.assets.sort((one, other) => compare(one.name, other.name));
  const byName = new Map(catalog.assets.map((asset) => [asset.name, asset]));
  for (const asset of catalog.assets) {
    asset.version = [asset.name, asset.stamp, ...asset.uses.map(({ name }) => byName.get(name ?? "")?.stamp)].join();
    asset.keywords = [asset.name, asset.kind, asset.caption, ...asset.sources].join(" ").toLowerCase();
    asset.problems = [];
  }
  for (const problem of catalog.problems) byName.get(problem.asset ?? "")?.problems.push(problem);
  return { ...catalog, byName };
}
