/*
 * The service gives a world's definitions, but not the entities that it began with. A restart and a
 * sweep need those, so the explorer finds the spec that the world came from: a file that this
 * browser has seen, or an example.
 */
import { get, getText, route } from "../api/client.js";
import { toJson } from "../api/json.js";
import { Problem } from "../api/problem.js";
import { keep, recall } from "../api/storage.js";
import { resourceType } from "../ui/values.js";

/** @import { Example, Spec, World } from "../api/types.js" */
/** @typedef {{label: string, text: string}} Origin */

/** @param {File} file @returns {Promise<Origin>} */
export async function readOrigin(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  return { label: `the file ${file.name}`, text: new TextDecoder(encoding).decode(bytes) };
}

/** @param {World} world @param {Origin} origin */
export function keepOrigin({ name, description }, origin) {
  keep(`origin.${name}`, JSON.stringify({ description, origin }));
}

/** @param {string} name */
export function forgetOrigin(name) {
  keep(`origin.${name}`, null);
}

/** @param {string} from @param {string} to */
export function copyOrigin(from, to) {
  keep(`origin.${to}`, recall(`origin.${from}`));
}

/** @param {World} world @returns {Promise<Origin | null>} */
export async function findOrigin({ name, description }) {
  const kept = JSON.parse(recall(`origin.${name}`) ?? "null");
  if (kept?.description === description) {
    return kept.origin;
  }
  /** @type {{examples: Example[]}} */
  const { examples } = await get(route(["examples"]));
  const example = examples.find((each) => each.description === description);
  return example
    ? {
        label: `the example ${example.name}`,
        text: await getText(route(["examples", example.name])),
      }
    : null;
}

/** The resources that rules write, which are a world's state rather than its settings.
 * @param {Spec} spec @returns {Set<string>} */
export function writtenResources({ rules = [], setup = [] }) {
  const paths = toJson([rules, setup]).matchAll(/[{,]"res\.(\w+)[\w.]*":/g);
  return new Set([...paths].map(([, name]) => name));
}

/**
 * A spec that begins as the origin did, with the world's present definitions and settings.
 *
 * @param {Origin} origin
 * @param {Spec} present
 * @returns {Promise<Spec>}
 */
export async function startingSpec(origin, present) {
  const { parseDocument } = await import("yaml");
  const document = parseDocument(origin.text, { merge: true, intAsBigInt: true });
  const first = document.errors.length === 0 ? document.toJS({ maxAliasCount: 10_000 }) : null;
  if (typeof first !== "object" || first === null) {
    throw new Problem(400, {
      detail: `The explorer cannot read ${origin.label}. Choose a spec in YAML or strict JSON.`,
    });
  }
  const written = writtenResources({ rules: present.rules, setup: first.setup });
  const resources = Object.entries(present.resources ?? {}).map(([name, value]) => {
    const isState = written.has(name) || /["<]entity[">]/.test(toJson(resourceType(value)));
    return [name, isState ? (first.resources?.[name] ?? value) : value];
  });
  return {
    ...present,
    resources: Object.fromEntries(resources),
    entities: first.entities,
    setup: first.setup,
  };
}
