/** Values as the text of a field, and back. */
import { toJson, Verbatim } from "../api/json.js";
import { Problem } from "../api/problem.js";

/** @import { Type, Value } from "../api/types.js" */

/** @param {unknown} value @returns {value is Record<string, Value>} */
export const isMapping = (value) =>
  typeof value === "object" &&
  value !== null &&
  !Array.isArray(value) &&
  !(value instanceof Verbatim);

/** @param {unknown} value */
export const isNumber = (value) => typeof value === "number" || value instanceof Verbatim;

/** The type that the service would infer. @param {Value} value @returns {Type} */
export function inferType(value) {
  if (isMapping(value)) {
    const fields = Object.keys(value);
    const vector = { "x,y": "vec2", "x,y,z": "vec3" }[fields.join()];
    return vector && Object.values(value).every(isNumber)
      ? vector
      : Object.fromEntries(fields.map((field) => [field, inferType(value[field])]));
  }
  const names = new Map([
    ["bigint", "int"],
    ["boolean", "bool"],
    ["string", "string"],
  ]);
  return isNumber(value) ? "float" : (names.get(typeof value) ?? "json");
}

/** The type of a resource, from its form in a spec. @param {Value} declared @returns {Type} */
export function resourceType(declared) {
  return isMapping(declared) && Object.keys(declared).sort().join() === "type,value"
    ? /** @type {Type} */ (declared.type)
    : inferType(declared);
}

/** @param {string} type */
export const axesOf = (type) =>
  type === "vec2" ? ["x", "y"] : type === "vec3" ? ["x", "y", "z"] : null;

/** The types whose values the service shows and takes as plain text, each with its zero. */
const TEXTUAL = new Map([
  ["timestamp", "1970-01-01T00:00:00Z"],
  ["duration", "PT0S"],
  ["uuid", "00000000-0000-0000-0000-000000000000"],
  // As text, a decimal keeps all its digits.
  ["decimal", "0"],
]);

/** @param {string} type */
export const isOptional = (type) => type.endsWith("?");

/** @param {string} type */
const required = (type) => (isOptional(type) ? type.slice(0, -1) : type);

/** @param {Type} type @returns {Value} */
export function zeroOf(type) {
  if (typeof type === "object") {
    return Object.fromEntries(Object.entries(type).map(([name, field]) => [name, zeroOf(field)]));
  }
  const axes = axesOf(type);
  if (axes || type === "tag") {
    return Object.fromEntries((axes ?? []).map((axis) => [axis, 0]));
  }
  if (isOptional(type)) {
    return null;
  }
  const [, collection, variant] = /^(list|set|map)<|^oneOf\{(\w+): /.exec(type) ?? [];
  if (variant) {
    return { [variant]: {} };
  } else if (collection) {
    return collection === "map" ? {} : [];
  }
  return { int: 0, float: 0, bool: false, string: "" }[type] ?? TEXTUAL.get(type) ?? null;
}

/** @param {Value} value @param {string} type */
export function toText(value, type) {
  const plain = ["int", "float", "string", "entity", ...TEXTUAL.keys()].includes(required(type));
  if (plain || (isOptional(type) && value === null)) {
    return `${value ?? ""}`;
  }
  return toJson(value ?? null);
}

/** What is no number goes to the service as text, and it says what is wrong.
 * @param {string} text @param {string} type @returns {Value} */
export function fromText(text, type) {
  const word = text.trim();
  if (isOptional(type)) {
    return word === "" ? null : fromText(text, required(type));
  } else if (TEXTUAL.has(type)) {
    return word;
  } else if (type === "string") {
    return text;
  } else if (type === "entity" && word === "") {
    return null;
  } else if (type === "entity" || type === "int" || type === "float") {
    if (/^-?\d+$/.test(word) && !Number.isSafeInteger(Number(word)) && type === "int") {
      return BigInt(word);
    }
    const numeral = type === "entity" ? /^\d+$/ : /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
    return numeral.test(word) && Number.isFinite(Number(word)) ? Number(word) : word;
  }
  try {
    const value = JSON.parse(text);
    return value === null || typeof value === "boolean" ? value : new Verbatim(text);
  } catch {
    throw Problem.mistake(`Write this ${type} as JSON, such as [1, 2] or ["a"].`);
  }
}

/** A copy of a value in which one place is changed. Without a value, it is just that place.
 * @param {Value | undefined} whole @param {string[]} path @param {Value} part @returns {Value} */
export function withPart(whole, [step, ...rest], part) {
  const fields = isMapping(whole) ? whole : {};
  return step === undefined ? part : { ...fields, [step]: withPart(fields[step], rest, part) };
}

/** The paths of the single values inside a value, each with that value.
 * @param {string} path @param {Value} value @returns {[string, Value][]} */
export const leavesOf = (path, value) =>
  isMapping(value)
    ? Object.entries(value).flatMap(([name, part]) => leavesOf(`${path}.${name}`, part))
    : [[path, value]];

/** A value as a plot takes it, or null. @param {unknown} value */
export const toNumber = (value) =>
  ["number", "bigint", "boolean"].includes(typeof value) ? Number(value) : null;
