/** What a restart and a sweep begin from. */
import { getExact, getText, route } from "../api/client.js";
import { toJson } from "../api/json.js";
import { Problem } from "../api/problem.js";

/** @import { Rule, Spec, Value } from "../api/types.js" */

/** The spec that made a world, or null if the service does not have it. @param {string} world */
export const readOrigin = (world) =>
  getText(route(["worlds", world, "origin"])).catch((problem) => {
    if (problem instanceof Problem && problem.status === 404) {
      return null;
    }
    throw problem;
  });

/** @param {Rule[]} rules */
const writtenBy = (rules) =>
  new Set([...toJson(rules).matchAll(/[{,]"res\.(\w+)[\w.]*":/g)].map(([, name]) => name));

/** The resources that change while a world runs. They are its state, and not its settings.
 * @param {Spec} spec */
export function stateResources({ rules = [] }) {
  const text = toJson(rules);
  return writtenBy(
    rules.filter(({ name, args }) => !args || text.includes(`"call":${toJson(name)}`)),
  );
}

/** The present values of the resources that only buttons write. They are settings, which the
 * service cannot tell from state. @param {string} world @param {Spec} spec @returns {Promise<[string, Value][]>} */
export async function buttonSettings(world, spec) {
  const { resources } = await getExact(route(["worlds", world, "resources"]));
  const [written, state] = [writtenBy(spec.rules ?? []), stateResources(spec)];
  /** @param {string} name */
  const holdsEntities = (name) =>
    /["<]entity[?">]/.test(toJson(Object(spec.resources?.[name]).type));
  return Object.entries(resources).filter(
    ([name]) => written.has(name) && !state.has(name) && !holdsEntities(name),
  );
}
