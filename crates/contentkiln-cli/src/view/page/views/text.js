// Text files, and the bytes of anything else.

import { isXnb, preview } from "../api.js";
import { make } from "../dom.js";

/** @import { View } from "../kinds.js" */

const LARGEST_FOR_THUMBNAIL = 256 << 10;

/** @type {View["show"]} */
export async function show(asset, signal) {
  /** @type {{text: string, note: string | null}} */
  const { text, note } = await preview(asset, signal);
  return { stage: make("pre", "text", text), tools: [note] };
}

/** @type {NonNullable<View["thumbnail"]>} */
export async function thumbnail(asset, signal) {
  // The first lines of dumps all look the same.
  if ((isXnb(asset.name) && asset.kind === "file") || asset.size > LARGEST_FOR_THUMBNAIL) return null;
  /** @type {{text: string}} */
  const { text } = await preview(asset, signal);
  return make(
    "pre",
    {},
    text
      .split("\n", 8)
      .map((line) => line.slice(0, 40))
      .join("\n"),
  );
}
