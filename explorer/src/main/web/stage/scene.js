/** @import { Box, Plan, Role, Shades } from "./types.js" */

const DEFAULT_COLOR = "#7cc4ff";

/** One frame, read by its plan. Entities are known by their index in it. */
export class Scene {
  /** @type {Map<number, number> | undefined} */
  #indexes;

  /**
   * @param {{tick: number, total: number, ids: number[], columns: any[][], ground?: (string | null)[][], shades?: Shades}} frame
   * @param {Plan} plan
   */
  constructor({ tick, total, ids, columns, ground, shades }, plan) {
    /** @param {Role} role @returns {any[] | undefined} */
    const column = (role) => columns[plan.roles.indexOf(role)];
    /** Null, and the words for what is not finite, become NaN. @param {any[]} values */
    const lengths = (values) => {
      const result = new Float64Array(values.length);
      for (let i = 0; i < values.length; i++) {
        result[i] = typeof values[i] === "number" ? values[i] / plan.parts : NaN;
      }
      return result;
    };
    const [xs, ys, sizes] = [column("x"), column("y"), column("size")];
    // Entities that have no place stand in rows.
    const across = Math.ceil(Math.sqrt(ids.length * 1.6));

    this.plan = plan;
    this.tick = tick;
    this.total = total;
    this.ids = ids;
    this.ground = ground;
    this.shades = shades;
    this.x = xs ? lengths(xs) : Float64Array.from(ids, (_, i) => i % across);
    this.y = ys ? lengths(ys) : Float64Array.from(ids, (_, i) => -Math.floor(i / across));
    this.sizes = xs && sizes && lengths(sizes);
    this.size = xs ? (plan.size ?? (plan.grid ? 0.4 : NaN)) : NaN;
    /** @type {(string | null)[] | undefined} */
    this.colors = column("color");
    /** @type {(number | null)[] | undefined} */
    this.angles = column("angle");
    /** @type {unknown[] | undefined} */
    this.labels = column("label");
    /** @type {(boolean | null)[] | undefined} */
    this.lit = column("lit");
    /** @type {(number | null)[] | undefined} */
    this.parents = column("parent");
    /** @type {(number[] | null)[] | undefined} */
    this.related = column("related");
  }

  /** @param {number} i */
  color(i) {
    return this.colors?.[i] ?? this.plan.color ?? DEFAULT_COLOR;
  }

  /** In world units, or NaN if it has none. @param {number} i */
  worldRadius(i) {
    return this.sizes ? this.sizes[i] : this.size;
  }

  /** In CSS pixels. Nothing is too small to see. @param {number} i @param {number} scale */
  radius(i, scale) {
    const radius = this.worldRadius(i) * scale;
    return Number.isNaN(radius)
      ? Math.max(0.75, Math.min(7, 110 / Math.sqrt(this.ids.length)))
      : Math.max(0.5, radius);
  }

  /** In radians, or null if it points nowhere. @param {number} i */
  heading(i) {
    const degrees = this.angles?.[i] ?? Infinity;
    return Math.abs(degrees) <= 180 ? (degrees * Math.PI) / 180 : null;
  }

  /** @param {number} id */
  indexOf(id) {
    this.#indexes ??= new Map(this.ids.map((each, i) => [each, i]));
    return this.#indexes.get(id);
  }

  /** The box around everything, or null if nothing has a place. @returns {Box | null} */
  extent() {
    let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = 0; i < this.ids.length; i++) {
      if (Number.isFinite(this.x[i] + this.y[i])) {
        const radius = Math.max(0, this.worldRadius(i) || 0);
        left = Math.min(left, this.x[i] - radius);
        right = Math.max(right, this.x[i] + radius);
        bottom = Math.min(bottom, this.y[i] - radius);
        top = Math.max(top, this.y[i] + radius);
      }
    }
    return left <= right ? { left, bottom, right, top } : null;
  }
}
