// Makes thumbnails a few at a time, for the cards that are still in sight when their turn comes.

import { viewOf } from "./kinds.js";

/** @import { Asset } from "./api.js" */

/** Browsers open six connections at most, and the inspector must not wait for one. */
const AT_ONCE = 3;
const MAX_KEPT = 600;
/** A card that scrolls by faster than this costs the server nothing. */
const SETTLE_MS = 60;

/** @type {Map<string, Element | null>} By version, with the last used last. */
const kept = new Map();
/** @type {Set<() => Promise<void>>} */
const waiting = new Set();
let running = 0;

/**
 * An asset whose thumbnail cannot be made keeps its icon. The inspector says why.
 * @param {Asset} asset
 * @param {AbortSignal} signal
 * @param {(picture: Element) => void} onReady
 */
export function wantThumbnail(asset, signal, onReady) {
  const draw = viewOf(asset)?.thumbnail;
  if (!draw) return;
  const deliver = (/** @type {Element | null} */ picture) => {
    kept.delete(asset.version);
    kept.set(asset.version, picture);
    if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value ?? "");
    if (picture) onReady(picture);
  };
  const known = kept.get(asset.version);
  if (known !== undefined) return deliver(known);
  const job = async () => {
    const picture = await draw(asset, signal).catch(() => undefined);
    if (picture !== undefined && !signal.aborted) deliver(picture);
  };
  const settling = setTimeout(() => {
    waiting.add(job);
    if (running < AT_ONCE) work();
  }, SETTLE_MS);
  signal.addEventListener("abort", () => {
    clearTimeout(settling);
    waiting.delete(job);
  });
}

async function work() {
  running += 1;
  for (const job of waiting) {
    waiting.delete(job);
    await job();
  }
  running -= 1;
}
