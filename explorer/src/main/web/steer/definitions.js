export const KINDS = [
  "rules",
  "probes",
  "resources",
  "groups",
  "prefabs",
  "components",
  "functions",
  "invariants",
];

/**
 * A spec's definitions of one kind, by name.
 *
 * @param {import("../api/types.js").Spec} spec
 * @param {string} kind
 * @returns {Map<string, unknown>}
 */
export const definitionsIn = (spec, kind) =>
  new Map(
    kind === "rules"
      ? spec.rules?.map(({ name, ...rest }) => [name, rest])
      : Object.entries(spec[kind] ?? {}),
  );
