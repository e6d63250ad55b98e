// Numbers and names for people.

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(Math.floor(Math.log2(count || 1) / 10), 3);
  const amount = count / 1024 ** power;
  return `${amount.toFixed(power > 0 && amount < 100 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

const EXACT = new Intl.NumberFormat("en", { maximumSignificantDigits: 21 });

/** @param {number} value */
export const number = (value) => EXACT.format(value);

/**
 * A number that the page worked out, with the digits that a 32-bit float has.
 * @param {number} value
 */
export const measured = (value) => number(Number(value.toPrecision(7)));

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{size: number}[]} assets */
export const totalSize = (assets) => assets.reduce((sum, { size }) => sum + size, 0);

/**
 * An asset's folder, with its slash, and the rest of the name by which a game loads it.
 * @param {string} name
 */
export function splitName(name) {
  const start = name.lastIndexOf("/") + 1;
  return [name.slice(0, start), name.slice(start).replace(/\.xnb$/i, "")];
}

/**
 * A name in snake case as words, with a capital.
 * @param {string} name
 */
export const sentence = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));
