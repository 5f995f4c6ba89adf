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
