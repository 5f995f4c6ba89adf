/** JSON whose numbers survive the trip through JavaScript. */

/** A piece of JSON that is sent exactly as it was read or typed, so that `2.0` stays a float. */
export class Verbatim {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }
}

/** For showing. An int past 2^53 becomes a bigint. @param {string} text @returns {any} */
export function parseJson(text) {
  return /[^\d.]\d{16}|^\d{16}/.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
}

/** @param {string} _ @param {unknown} value @param {{source?: string}} [context] */
function keepDigits(_, value, context) {
  const rounded = typeof value === "number" && !Number.isSafeInteger(value);
  return rounded && context?.source?.match(/^-?\d+$/) ? BigInt(context.source) : value;
}

/** For editing and sending back. Every number is verbatim. @param {string} text @returns {any} */
export const parseExact = (text) => JSON.parse(text, keepSource);

/** @param {string} _ @param {unknown} value @param {{source?: string}} [context] */
const keepSource = (_, value, context) =>
  typeof value === "number" ? new Verbatim(context?.source ?? `${value}`) : value;

/** @param {unknown} value @returns {string} */
export function toJson(value) {
  if (value instanceof Verbatim || typeof value === "bigint") {
    return `${value}`;
  } else if (Array.isArray(value)) {
    return `[${value.map(toJson).join()}]`;
  } else if (typeof value === "object" && value !== null) {
    const members = Object.entries(value).filter(([, part]) => part !== undefined);
    return `{${members.map(([name, part]) => `${toJson(name)}:${toJson(part)}`).join()}}`;
  }
  return JSON.stringify(value ?? null);
}
