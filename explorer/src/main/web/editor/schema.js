/** Finds what the JSON Schema of world specs allows at a place. */

/** @typedef {Record<string, any>} Schema */

/** A schema and all that it stands for, each with the name that it has under `$defs`.
 * @param {Schema} root @param {Schema | boolean | undefined} schema @returns {Schema[]} */
function expand(root, schema) {
  if (typeof schema !== "object") {
    return [];
  }
  const name = schema.$ref?.split("/").at(-1);
  const others = [name && { ...root.$defs[name], name }, ...(schema.anyOf ?? []), schema.then];
  return [schema, ...others.flatMap((other) => expand(root, other))];
}

/** @param {Schema} root @param {(string | number)[]} path */
export function schemasAt(root, path) {
  /** @param {Schema} schema @param {string | number} step */
  const inner = (schema, step) =>
    typeof step === "number"
      ? schema.items
      : (schema.properties?.[step] ?? schema.additionalProperties);
  return path.reduce(
    (schemas, step) => schemas.flatMap((schema) => expand(root, inner(schema, step))),
    [root],
  );
}
