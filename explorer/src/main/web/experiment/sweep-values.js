/** From the fields of the sweep's form to a request. */
import { Problem } from "../api/problem.js";
import { axesOf, fromText, isMapping, resourceType } from "../ui/values.js";

/** @import { Spec, Type, Value } from "../api/types.js" */
/** @typedef {{path: string, type: string, value: Value}} Setting */

const MOST = 100_000;
const RANGE = /^(\S+?)\s*\.\.\s*(\S+)(?:\s+by\s+(\S+))?$/;

/** Each resource or field of one that can be varied. @param {Spec} spec */
export function settingsOf({ resources = {} }) {
  /** @param {string} path @param {Type} type @param {Value} value @returns {Setting[]} */
  function within(path, type, value) {
    /** @type {[string, Type][] | undefined} */
    const fields =
      typeof type === "object"
        ? Object.entries(type)
        : axesOf(type)?.map((axis) => [axis, "float"]);
    if (fields) {
      return fields.flatMap(([name, inner]) =>
        within(`${path}.${name}`, inner, isMapping(value) ? value[name] : null),
      );
    }
    return typeof type === "string" && ["int", "float", "bool", "string"].includes(type)
      ? [{ path, type, value }]
      : [];
  }
  return Object.entries(resources).flatMap(([name, declared]) =>
    within(name, resourceType(declared), isMapping(declared) ? declared.value : declared),
  );
}

/**
 * The values to try for a resource: a list between commas, in which `0..1 by 0.25` is a range.
 *
 * @param {string} name
 * @param {string} text
 * @param {string} type
 */
export function parseValues(name, text, type) {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean)
    .flatMap((item) => {
      const range = type !== "string" && item.match(RANGE);
      if (!range) {
        const value = fromText(item, type);
        if (typeof value === "string" && type !== "string") {
          throw Problem.mistake(
            `'${item}' is no value of ${name}, which is ${type === "int" ? "an" : "a"} ${type}.`,
          );
        }
        return [value];
      }
      const [from, to] = [range[1], range[2]].map(Number);
      // Without a step, ends with fractions move in their own last digit.
      const places = Math.max(
        ...[range[1], range[2]].map((end) => end.match(/\.(\d+)$/)?.[1].length ?? 0),
      );
      const step = range[3] ? Number(range[3]) : 10 ** -places;
      const length = Math.floor((to - from) / step + 1e-9) + 1;
      if (!(length >= 1 && length <= MOST)) {
        throw Problem.mistake(
          `The range '${item}' of ${name} must give 1 to 100,000 values. Write it like 0..1 by 0.25.`,
        );
      }
      // Rounding takes off what binary fractions add: 0.1 * 3 is not 0.3.
      const digits = Math.min(100, Math.max(0, 9 - Math.floor(Math.log10(Math.abs(step)))));
      return Array.from({ length }, (_, i) => Number((from + i * step).toFixed(digits)));
    });
}

/**
 * What the form varies, and how many runs that takes. With a number of points, the ranges that have
 * no step are sampled.
 *
 * @param {Setting[]} settings
 * @param {Record<string, string>} fields
 */
export function designOf(settings, fields) {
  /** @type {Record<string, Value[]>} */
  const vary = {};
  /** @type {Record<string, number[]>} */
  const ranges = {};
  for (const { path, type } of settings) {
    const text = fields[`vary.${path}`]?.trim() ?? "";
    const [, from, to, step] = text.match(RANGE) ?? [];
    if (fields.points && !step && type !== "string" && Number.isFinite(Number(to) - Number(from))) {
      ranges[path] = [Number(from), Number(to)];
    } else if (text) {
      vary[path] = parseValues(path, text, type);
    }
  }
  if (fields.points && Object.keys(ranges).length === 0) {
    throw Problem.mistake("A sample needs a range to draw from, such as 0..1, with no step.");
  }
  const sample = fields.points
    ? { method: "lhs", count: Number(fields.points), ranges }
    : undefined;
  const runs = Object.values(vary).reduce(
    (product, values) => product * values.length,
    Number(fields.seeds) * (sample?.count ?? 1),
  );
  return { vary, sample, runs };
}
