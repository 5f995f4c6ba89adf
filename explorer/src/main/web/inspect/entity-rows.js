import { get, route } from "../api/client.js";

/** @import { Entity, Matches, TreeRow } from "../api/types.js" */
/** @typedef {TreeRow & {entity?: Entity}} Row */
/** Where a page begins: past so many rows of the trees, and past an id among the other entities.
 * @typedef {{offset: number, after?: number}} Cursor */

export const PAGE = 100;

/** @param {Entity} entity @returns {Row} */
export function rowOf(entity) {
  const { id, key, components } = entity;
  const name = typeof components.name === "string" ? components.name : null;
  return { id, key, name, entity, depth: 0, hasChildren: false, expanded: false };
}

/**
 * A page of all entities: first the trees, as far as they are open, then those in no tree.
 *
 * @param {string} world
 * @param {number[]} expanded
 * @param {Cursor} cursor
 * @param {number | undefined} tick
 * @returns {Promise<{total: number, rows: Row[], next: Cursor | null}>}
 */
export async function loadRows(world, expanded, { offset, after }, tick) {
  /** @param {import("../api/client.js").Parameters} parameters @returns {Promise<Matches>} */
  const query = (parameters) =>
    get(route(["worlds", world, "entities"], { ...parameters, includeInactive: true, tick }));
  /** @type {{total: number, rows: Row[]}} */
  const trees = await get(
    route(["worlds", world, "tree"], { expanded: expanded.join(), offset, limit: PAGE, tick }),
  );
  if (trees.rows.length > 0) {
    // Components only hint at what a row is, so one run of ids, which has most of them, will do.
    const first = Math.min(...trees.rows.map(({ id }) => id));
    const { entities } = await query({ after: first - 1, limit: 2 * PAGE });
    trees.rows.forEach((row) => (row.entity = entities.find(({ id }) => id === row.id)));
  }
  const loose = await query({
    without: "parent",
    where: trees.total > 0 ? "children().size() == 0" : null,
    after,
    limit: PAGE - trees.rows.length,
  });
  const next = { offset: offset + trees.rows.length, after: loose.entities.at(-1)?.id ?? after };
  const moreLoose = trees.rows.length === PAGE ? loose.total > 0 : loose.next !== null;
  return {
    total: trees.total + loose.total,
    rows: [...trees.rows, ...loose.entities.map(rowOf)],
    next: next.offset < trees.total || moreLoose ? next : null,
  };
}
