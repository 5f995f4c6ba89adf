import { HEX_ROW } from "./cells.js";

/** @import { Definitions, Type, View } from "../api/types.js" */
/** @import { Plan, Role } from "./types.js" */

/** The angle of a heading that points nowhere. */
const STILL = 999;
/** A crowd gets no labels, and its lengths are sent as ints, which are a third as long. */
const CROWD = 5000;
const PARTS_OF_SPACE = 100_000;

/**
 * How many entities to plan for. It moves in steps, since a new plan means a new stream.
 *
 * @param {number} entityCount
 */
export function sizeClass(entityCount) {
  return [30, CROWD, 20_000, 60_000].find((most) => entityCount <= most) ?? 100_000;
}

/** The path that places entities, or null if the world has no such vector. @param {Definitions} definitions */
export function placement({ spec, components }) {
  const path = spec.space?.component ?? "position";
  /** @type {Type | undefined} */
  let type = components;
  for (const step of path.split(".")) {
    type = typeof type === "object" ? type[step] : undefined;
  }
  const hasAxes = typeof type === "object" && [type.x, type.y].every(isNumber);
  return type === "vec2" || type === "vec3" || hasAxes ? path : null;
}

/** @param {Type} type */
const isNumber = (type) => type === "float" || type === "int";

/** The spec's view, with defaults for what it leaves out.
 * @param {Definitions} definitions @param {number} entities @returns {View} */
export function viewOf({ spec, components }, entities) {
  return {
    ...(components.velocity === "vec2" && entities <= CROWD && { heading: "velocity" }),
    ...(!spec.view && entities <= 30 && { label: "coalesce(name, self.key)" }),
    ...spec.view,
  };
}

/** The line end closes any comment in the expression. @param {string | number} expression */
const enclosed = (expression) => `(${expression}\n)`;

/**
 * @param {Definitions} definitions
 * @param {{entities: number, view: View, layer?: string, lit: string | null, parents: boolean, relations: boolean}} wishes
 * @returns {Plan}
 */
export function planFrames(definitions, { entities, view, layer, lit, parents, relations }) {
  const path = placement(definitions);
  const space = path || view.ground || layer ? definitions.spec.space : undefined;
  const { size: extent, grid = false, neighbours } = space ?? {};
  const hexagons = Number(neighbours) === 6;
  const cells = (view.ground || layer) && extent ? extent[0] * extent[1] : 0;
  const parts = extent && entities > CROWD && !grid ? PARTS_OF_SPACE / Math.max(...extent) : 1;
  /** @param {string} expression */
  const length = (expression) => (parts === 1 ? expression : `round(${expression} * ${parts})`);
  const color = String(view.color).match(/^'([^'\\]*)'$/)?.[1];
  const size = Number.isFinite(Number(view.size)) ? Number(view.size) : undefined;
  const heading = view.heading && enclosed(view.heading);
  const related = definitions.graphs.map((name) => `outgoing('${name}').map(o, o.relation.end)`);

  /** @type {Record<Role, unknown>} */
  const wanted = {
    x: path && length(`self.${path}.x${hexagons ? ` + self.${path}.y % 2 / 2` : ""}`),
    y: path && length(`self.${path}.y${hexagons ? ` * ${HEX_ROW}` : ""}`),
    color: !color && view.color,
    size: size === undefined && view.size && length(enclosed(view.size)),
    angle:
      heading &&
      `length(${heading}) > 0 ? round(degrees(atan2(${heading}.y, ${heading}.x))) : ${STILL}`,
    label: entities <= CROWD && view.label,
    lit,
    parent: parents && "self.parent",
    related: relations && related.join(" + "),
  };
  const roles = /** @type {Role[]} */ (Object.keys(wanted)).filter((role) => wanted[role]);
  // A grid's positions are the middles of its cells.
  const shift = grid ? -0.5 : 0;
  return {
    parameters: {
      with: path?.split(".")[0],
      without: !path && definitions.components.relation ? "relation" : null,
      column: roles.map((role) => String(wanted[role])),
      ground: cells > 0 && !layer ? view.ground : null,
      shades: layer,
    },
    // A cell costs far less as a shade than as the name of a colour.
    fps: Math.min(60, Math.ceil(1_800_000 / (entities + (layer ? 0.15 : 5) * cells))),
    roles,
    parts,
    color,
    size,
    grid,
    hexagons,
    bounds: extent && {
      left: shift,
      bottom: shift,
      right: extent[0] + (hexagons ? 0 : shift),
      top: hexagons ? extent[1] * HEX_ROW : extent[1] + shift,
    },
  };
}
