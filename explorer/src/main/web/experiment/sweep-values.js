import { Problem } from "../api/problem.js";
import { fromText } from "../ui/values.js";

const MOST = 100_000;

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
      const range = type !== "string" && item.match(/^(\S+?)\s*\.\.\s*(\S+)(?:\s+by\s+(\S+))?$/);
      if (!range) {
        return [fromText(item, type)];
      }
      const [from, to, step] = [range[1], range[2], range[3] ?? 1].map(Number);
      const length = Math.floor((to - from) / step + 1e-9) + 1;
      if (!(length >= 1 && length <= MOST)) {
        throw new Problem(400, {
          detail: `The range '${item}' of ${name} must give 1 to 100,000 values. Write it like 0..1 by 0.25.`,
        });
      }
      // Rounding takes off what binary fractions add: 0.1 * 3 is not 0.3.
      const digits = Math.min(100, Math.max(0, 9 - Math.floor(Math.log10(Math.abs(step)))));
      return Array.from({ length }, (_, i) => Number((from + i * step).toFixed(digits)));
    });
}
