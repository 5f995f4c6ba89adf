/** JSON in which a 64-bit int keeps every digit, where the browser gives the means. */

/** @param {string} text @returns {any} */
export function parseJson(text) {
  return /[^\d.]\d{16}|^\d{16}/.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
}

/** @param {string} _ @param {unknown} value @param {{source?: string}} [context] */
function keepDigits(_, value, context) {
  const rounded = typeof value === "number" && !Number.isSafeInteger(value);
  return rounded && context?.source?.match(/^-?\d+$/) ? BigInt(context.source) : value;
}

/** @param {unknown} value */
export function toJson(value) {
  const { rawJSON = Number } = /** @type {{rawJSON?: (digits: string) => unknown}} */ (JSON);
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? rawJSON(`${part}`) : part));
}
