import { toJson } from "../api/json.js";
import { isMapping } from "./values.js";

/** @import { Value } from "../api/types.js" */

const WHOLE = new Intl.NumberFormat("en");

/** @param {number} value */
export const count = (value) => WHOLE.format(value);

/** @param {number} value @param {string} one @param {string} many */
export const counted = (value, one, many = `${one}s`) =>
  `${count(value)} ${value === 1 ? one : many}`;

/** With the digits that an eye takes in. @param {number} value */
export function brief(value, digits = 5) {
  return `${Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits))}`;
}

/** A value on one line. @param {Value | undefined} value @returns {string} */
export function describe(value, digits = 4) {
  if (isMapping(value)) {
    const fields = Object.entries(value).map(
      ([name, part]) => `${name}: ${describe(part, digits)}`,
    );
    return `{${fields.join(", ")}}`;
  }
  return typeof value === "number" ? brief(value, digits) : toJson(value);
}

/** Two values, with enough digits to tell them apart. @param {Value | undefined} old @param {Value | undefined} now */
export function describeChange(old, now) {
  const digits =
    [4, 5, 6, 8, 11, 14].find((some) => describe(old, some) !== describe(now, some)) ?? 17;
  return `${describe(old, digits)} → ${describe(now, digits)}`;
}

/** @param {number} micros */
export function duration(micros) {
  return micros < 1000 ? `${brief(micros, 3)} µs` : `${brief(micros / 1000, 3)} ms`;
}

/** A name of a world or sweep that is like the wanted one, and not taken.
 * @param {string} wanted @param {{name: string}[]} taken */
export function freeName(wanted, taken) {
  const names = new Set(taken.map(({ name }) => name));
  const stem =
    wanted
      .replace(/[^\w-]+/g, "-")
      .replace(/^[_-]+/, "")
      .slice(0, 58) || "world";
  let name = stem;
  for (let i = 2; names.has(name); i++) {
    name = `${stem}-${i}`;
  }
  return name;
}
