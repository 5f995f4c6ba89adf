/** What may be typed at a place in a spec, or in one of its definitions. */
import { toJson } from "../api/json.js";
import { axesOf, resourceType } from "../ui/values.js";
import { schemasAt } from "./schema.js";
import { FUNCTIONS, METHODS, NAMES } from "./vocabulary.js";
import { locate, skim } from "./yaml-text.js";

/** @import { Completion } from "@codemirror/autocomplete" */
/** @import { Definitions } from "../api/types.js" */
/** @import { Schema } from "./schema.js" */

/**
 * @typedef {object} Setting
 * @property {Schema} schema of world specs
 * @property {Definitions} definitions of the running world
 * @property {(string | number)[]} base the path in a spec at which the text belongs
 */

/** @param {unknown} type */
const typeText = (type) => (typeof type === "string" ? type : toJson(type).replaceAll('"', ""));

/** @param {Record<string, unknown>} types @param {string} kind @returns {Completion[]} */
const named = (types, kind) =>
  Object.entries(types).map(([label, type]) => ({
    label,
    detail: typeText(type),
    info: `A ${kind}.`,
    boost: 1,
  }));

/** @param {Record<string, string>} helps by signature @returns {Completion[]} */
const words = (helps) =>
  Object.entries(helps).map(([signature, info]) => {
    const [label] = signature.split("(");
    const detail = signature.slice(label.length);
    return { label, detail, info, apply: label + (detail === "()" ? detail : detail.slice(0, 1)) };
  });

/** @template T @param {Record<string, any>} members @param {(member: any) => T} convert */
const mapped = (members, convert) =>
  Object.fromEntries(Object.entries(members).map(([name, member]) => [name, convert(member)]));

/** The names that a whole spec defines, or for one definition those of the running world.
 * @param {string} text @param {Setting} setting @param {(string | number)[]} path */
function namesIn(text, { definitions, base }, path) {
  const document = skim(text);
  /** @param {string} kind @returns {Record<string, any>} */
  const all = (kind) => {
    const given = base.length === 0 ? document[kind] : definitions.spec[kind];
    return typeof given === "object" ? { ...given } : {};
  };
  /** @type {Record<string, any>[]} */
  const enclosing = [document];
  path.forEach((step) => enclosing.push(Object(enclosing[enclosing.length - 1][step])));
  /** @param {string} key @returns {Record<string, unknown>} */
  const local = (key) =>
    Object.assign(
      {},
      ...enclosing.map((outer) => outer[key]).filter((each) => typeof each === "object"),
    );
  return {
    components: { ...definitions.components, ...all("components") },
    resources: mapped(all("resources"), resourceType),
    layers: mapped(
      all("layers"),
      (layer) => layer?.type ?? (typeof layer === "string" ? layer : "float"),
    ),
    functions: all("functions"),
    prefabs: all("prefabs"),
    args: local("args"),
    variables: { ...local("let"), ...local("each") },
  };
}

/** @typedef {ReturnType<typeof namesIn>} Names */

/** The fields of what stands before a dot; null if that is no known struct or vector.
 * @param {Names} names @param {string} owner such as `res` or `o.position` @returns {Completion[] | null} */
function fieldsOf({ components, resources, args }, owner) {
  const steps = owner.split(".");
  const roots = { ...components, res: resources, args, self: components, old: components };
  /** @type {any} */
  const type = steps
    .slice(
      Math.max(
        0,
        steps.findIndex((step) => Object.hasOwn(roots, step)),
      ),
    )
    .reduce((/** @type {any} */ outer, step) => outer?.[step], roots);
  const axes = typeof type === "string" && axesOf(type);
  const kind = { res: "resource", args: "rule's argument", self: "component", old: "component" }[
    owner
  ];
  return axes
    ? axes.map((label) => ({ label, detail: "float" }))
    : typeof type === "object" && type !== null
      ? named(type, kind ?? "field")
      : null;
}

/** @param {Names} names @param {string | undefined} owner @returns {Completion[]} */
function inExpression(names, owner) {
  if (owner !== undefined) {
    return fieldsOf(names, owner) ?? [...named(names.components, "component"), ...words(METHODS)];
  }
  const own = Object.entries(names.functions).map(([name, definition]) => [
    `${name}(${Object.keys(definition?.args ?? {}).join(", ")})`,
    `A function of this world: ${definition?.value}`,
  ]);
  return [
    ...named(names.components, "component"),
    ...named(names.layers, "layer. Read a cell as name[point]"),
    ...Object.keys(names.variables).map((label) => ({ label, info: "A variable.", boost: 1 })),
    ...words({ ...NAMES, ...FUNCTIONS, ...Object.fromEntries(own) }),
  ];
}

/**
 * @param {string} text
 * @param {number} offset
 * @param {Setting} setting
 * @returns {{from: number, options: Completion[]} | null}
 */
export function complete(text, offset, setting) {
  const place = locate(text, offset);
  if (!place) {
    return null;
  }
  const line = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
  const [, owner, word] = /** @type {RegExpMatchArray} */ (line.match(/(?:([\w.]*)\.)?(\w*)$/));
  const path = [...setting.base, ...place.path];
  const schemas = schemasAt(setting.schema, path);
  const names = namesIn(text, setting, place.path);
  const key = path.findLast((step) => typeof step === "string");
  /** @param {string} name */
  const is = (name) => schemas.some((schema) => schema.name === name);
  const components = () => named(names.components, "component");

  /** @returns {Completion[]} */
  function options() {
    if (/^\d/.test(owner ?? word)) {
      return [];
    } else if (place?.isKey && (is("assignments") || (key === "components" && path.length > 1))) {
      return owner === undefined ? components() : inExpression(names, owner);
    } else if (key === "with" || key === "without" || key === "remove") {
      return components();
    } else if (place?.isKey && key === "sliders") {
      return named(names.resources, "resource");
    } else if (place?.isKey) {
      const colon = /^\w*:/.test(text.slice(offset)) ? "" : ": ";
      const keys = Object.assign({}, ...schemas.map((schema) => schema.properties));
      return Object.entries(keys)
        .filter(([label]) => !place.siblings.includes(label))
        .map(([label]) => ({
          label,
          apply: label + colon,
          info: schemasAt(setting.schema, [...path, label]).find((schema) => schema.description)
            ?.description,
        }));
    } else if (key === "prefab") {
      return Object.keys(names.prefabs).map((label) => ({ label, info: "A prefab." }));
    } else if (is("expression") || key === "count" || key === "despawn") {
      return line.split("'").length % 2 === 0 && !/:\s+'[^']*$/.test(line)
        ? []
        : inExpression(names, owner);
    }
    const values = schemas.flatMap((schema) =>
      [schema.type].flat().includes("boolean")
        ? [true, false]
        : (schema.enum ?? schema.examples ?? []),
    );
    return [...new Set(values)].map((value) => ({ label: `${value}` }));
  }
  return { from: offset - word.length, options: options() };
}
