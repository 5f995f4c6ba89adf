import htm from "htm";
import { h } from "preact";

const build = htm.bind(h);
/** @type {WeakMap<TemplateStringsArray, any>} */
const unfolded = new WeakMap();

/**
 * Markup with holes. What fills a hole is a value, and is never read as markup. A line end is a
 * space, as in HTML: htm alone would drop it, and the formatter breaks lines between any two words.
 *
 * @param {TemplateStringsArray} parts
 * @param {unknown[]} values
 */
export function html(parts, ...values) {
  if (!unfolded.has(parts)) {
    const flat = parts.map((part) => part.replace(/\s+/g, " "));
    flat[0] = flat[0].trimStart();
    flat[parts.length - 1] = flat[parts.length - 1].trimEnd();
    unfolded.set(parts, flat);
  }
  return build(unfolded.get(parts), ...values);
}

/** @template {Element} T @typedef {Event & {currentTarget: T}} EventOf */
/** @typedef {EventOf<HTMLInputElement>} InputChange */
/** @typedef {import("preact").ComponentChildren} Children */

/** Handles a form's submission, with its fields by name.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} handle */
export const submitted = (handle) => (/** @type {EventOf<HTMLFormElement>} */ event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.currentTarget));
  handle(/** @type {Record<string, string>} */ (fields), event.currentTarget);
};
