/** @import { Definitions, Spec } from "../api/types.js" */

export const KINDS = [
  "rules",
  "probes",
  "resources",
  "groups",
  "prefabs",
  "components",
  "functions",
  "invariants",
  "tables",
];

/**
 * A spec's definitions of one kind, by name.
 *
 * @param {Spec} spec
 * @param {string} kind
 * @returns {Map<string, unknown>}
 */
export function definitionsIn(spec, kind) {
  const rules = Array.isArray(spec.rules) ? spec.rules.map(Object) : [];
  return new Map(
    kind === "rules"
      ? rules.map(({ name, ...rest }) => [`${name}`, rest])
      : Object.entries(spec[kind] ?? {}),
  );
}

/** The text that a new definition begins with. Every world takes it as it is.
 * @param {string} kind @param {Definitions} definitions */
export function templateOf(kind, { spec }) {
  const own = Object.keys(spec.components ?? {});
  const component = own.find((name) => name === "position") ?? own[0] ?? "name";
  return (
    {
      rules: `with: [${component}]\nwhere: chance(0.1)\ndo:\n  - emit: {event: hello}\n`,
      probes: `entities(${component}).size()\n`,
      resources: "type: float\nvalue: 0.5\n",
      groups: `with: [${component}]\n`,
      functions: "args: {x: float}\nvalue: x * x\n",
      invariants: "tick >= 0\n",
      prefabs: "components:\n  name: Thing\n",
      components: "current: float\nmax: float\n",
      tables: `with: [${component}]\ncolumns:\n  ${component}: self.${component}\nevery: 10\n`,
    }[kind] ?? ""
  );
}
