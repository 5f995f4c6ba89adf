/**
 * The query bar's language: terms between commas, all of which must hold. A term is a component's
 * or a group's name, `!` and such a name, an entity's key or name, `#` and its id, or an expression.
 *
 * @typedef {{with: string[], without: string[], where: string, sought: string[]}} Filter
 *   `sought` has the words that were taken for keys or names
 */

/**
 * @param {string} text
 * @param {import("../api/types.js").Definitions} definitions
 * @returns {Filter}
 */
export function parseQuery(text, { components, spec: { groups = {} } }) {
  /** @type {{with: string[], without: string[]}} */
  const names = { with: [], without: [] };
  const conditions = [];
  const sought = [];
  for (const term of termsOf(text)) {
    const name = term.replace(/^!\s*/, "");
    if (Object.hasOwn(components, name)) {
      names[name === term ? "with" : "without"].push(name);
    } else if (Object.hasOwn(groups, term)) {
      names.with.push(...(groups[term].with ?? []));
      names.without.push(...(groups[term].without ?? []));
      conditions.push(...[groups[term].where ?? []].flat());
    } else if (Object.hasOwn(groups, name)) {
      const { with: all = [], without = [], where } = groups[name];
      conditions.push(`!(${toExpression({ with: all, without, where: where ?? "" }) || "true"})`);
    } else if (/^#\d+$/.test(term)) {
      conditions.push(`self.id == ${term.slice(1)}`);
    } else if (/^[A-Za-z_][\w-]*$/.test(term) && term !== "true" && term !== "false") {
      sought.push(term);
      conditions.push(`self.key == '${term}' || self.name == '${term}'`);
    } else {
      conditions.push(term);
    }
  }
  // One condition stays as it was typed, so that an error's column is right.
  const where = conditions.length === 1 ? conditions[0] : conditions.map(enclosed).join(" && ");
  return { ...names, where, sought };
}

/** The filter as one expression. @param {Omit<Filter, "sought">} filter */
export function toExpression(filter) {
  return [
    ...filter.with.map((name) => `has(self.${name})`),
    ...filter.without.map((name) => `!has(self.${name})`),
    filter.where && enclosed(filter.where),
  ]
    .filter(Boolean)
    .join(" && ");
}

/** @param {string} expression */
const enclosed = (expression) => `(${expression}\n)`;

/** Splits at the commas that are in no brackets or quotes. @param {string} text */
function termsOf(text) {
  const terms = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|./gs)) {
    depth += Number(token === "(" || token === "[") - Number(token === ")" || token === "]");
    if (token === "," && depth === 0) {
      terms.push("");
    } else {
      terms[terms.length - 1] += token;
    }
  }
  return terms.map((term) => term.trim()).filter(Boolean);
}
