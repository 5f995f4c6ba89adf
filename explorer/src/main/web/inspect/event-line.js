import { parseJson } from "../api/json.js";
import { describe, describeChange } from "../ui/format.js";

/** @import { Value } from "../api/types.js" */

const LONGEST = 300;

/** @param {string} name @param {Value | undefined} old @param {Value | undefined} now */
const changeOf = (name, old = null, now = null) =>
  old === null
    ? `gains ${name} ${describe(now)}`.replace(/ \{\}$/, "")
    : now === null
      ? `loses ${name}`
      : `${name}: ${describeChange(old, now)}`;

/** An event of a stream in the words of the log. @param {string} kind @param {string} json */
export function lineOf(kind, json) {
  const {
    tick,
    id,
    key,
    source,
    event,
    data,
    components = {},
    old = {},
    despawned,
    reason,
  } = parseJson(json);
  /** @type {number | null} */
  const entity = id ?? source ?? null;
  const changed = kind === "change" ? Object.keys(old) : [];
  /** @type {Record<string, () => string>} */
  const details = {
    emit: () => describe(data),
    add: () => describe(components),
    remove: () => (despawned ? "despawned" : "no longer matches"),
    change: () => changed.map((name) => changeOf(name, old[name], components[name])).join(", "),
    reset: () => `Some events were missed (${reason}).`,
  };
  const [title, who, detail] = [
    event ?? kind,
    key ?? (entity === null ? "" : `#${entity}`),
    details[kind]().slice(0, LONGEST),
  ];
  return {
    tick,
    title,
    entity,
    who,
    detail,
    /** Whether the entity has gained or lost a component. */
    reshapes: changed.some(
      (name) => (old[name] ?? null) === null || (components[name] ?? null) === null,
    ),
    /** What a filter searches. */
    text: `${tick} ${title} ${who} ${detail} ${kind} ${entity === null ? "" : `#${entity}`}`.toLowerCase(),
  };
}
