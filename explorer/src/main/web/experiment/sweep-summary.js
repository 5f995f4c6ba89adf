import { toJson } from "../api/json.js";

/** @import { Table, Value } from "../api/types.js" */

/** The columns of results come as: run, seed, the varied resources, tick, the probes, error.
 * @param {string[]} columns */
export function rolesOf(columns) {
  const tick = columns.indexOf("tick");
  return { varied: columns.slice(2, tick), probes: columns.slice(tick + 1, -1) };
}

/** @param {Value} value */
const asNumber = (value) =>
  ["number", "bigint", "boolean"].includes(typeof value) ? Number(value) : NaN;

/** Whether a column can be an axis. @param {Table} table @param {string} name */
export const isNumeric = ({ columns, rows }, name) =>
  rows.every((row) => !Number.isNaN(asNumber(row[columns.indexOf(name)])));

/**
 * The mean, highest and lowest of one column against another, with a line for each mix of the other
 * varied resources. Failed runs are left out. Unless x is the tick, only a run's last row counts.
 *
 * @param {Table} table
 * @param {string} x
 * @param {string} y
 */
export function summarise({ columns, rows }, x, y) {
  const others = rolesOf(columns).varied.filter((name) => name !== x);
  const [xAt, yAt] = [columns.indexOf(x), columns.indexOf(y)];
  const failed = new Set(rows.filter((row) => row.at(-1) !== null).map(([run]) => run));
  /** @type {Map<string, Map<number, {sum: number, count: number, high: number, low: number}>>} */
  const groups = new Map();
  rows.forEach((row, i) => {
    const [at, value] = [asNumber(row[xAt]), asNumber(row[yAt])];
    if (
      failed.has(row[0]) ||
      Number.isNaN(at + value) ||
      (x !== "tick" && rows[i + 1]?.[0] === row[0])
    ) {
      return;
    }
    const label =
      others.map((name) => `${name} = ${toJson(row[columns.indexOf(name)])}`).join(", ") || y;
    const group = groups.get(label) ?? new Map();
    const { sum = 0, count = 0, high = value, low = value } = group.get(at) ?? {};
    group.set(at, {
      sum: sum + value,
      count: count + 1,
      high: Math.max(high, value),
      low: Math.min(low, value),
    });
    groups.set(label, group);
  });
  const xs = [...new Set([...groups.values()].flatMap((group) => [...group.keys()]))].sort(
    (a, b) => a - b,
  );
  const lines = [...groups].slice(0, MOST_LINES).map(([label, group], hue) => {
    const cells = xs.map((at) => group.get(at));
    return {
      label,
      hue,
      values: cells.map((cell) => cell && cell.sum / cell.count),
      band: [cells.map((cell) => cell?.high), cells.map((cell) => cell?.low)],
    };
  });
  return { xs, lines, left: groups.size - lines.length };
}

const MOST_LINES = 16;
