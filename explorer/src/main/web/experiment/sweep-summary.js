import { toJson } from "../api/json.js";
import { toNumber } from "../ui/values.js";

/** @import { Table, Value } from "../api/types.js" */

const MOST_LINES = 16;
const MOST_TICKS = 500;

/** The columns of results come as: run, seed, the varied resources, tick, the probes, error.
 * @param {string[]} columns */
export function rolesOf(columns) {
  const tick = columns.indexOf("tick");
  return { varied: columns.slice(2, tick), probes: columns.slice(tick + 1, -1) };
}

/** Whether a column can be an axis. @param {Table} table @param {string} name */
export const isNumeric = ({ columns, rows }, name) =>
  rows.every((row) => toNumber(row[columns.indexOf(name)]) !== null);

/** The rows of each run that has not failed. @param {Table} table */
function runsOf({ rows }) {
  /** @type {Map<Value, Value[][]>} */
  const runs = new Map();
  for (const row of rows) {
    const run = runs.get(row[0]) ?? [];
    run.push(row);
    runs.set(row[0], run);
  }
  return [...runs.values()].filter((run) => run.every((row) => row.at(-1) === null));
}

/** The ticks of the run that went furthest, thinned out if they are many. @param {Value[][][]} runs @param {number} at */
function ticksOf(runs, at) {
  /** @param {Value[][]} run */
  const end = (run) => Number(run.at(-1)?.[at] ?? -1);
  const ticks = runs.reduce((a, b) => (end(b) > end(a) ? b : a), []).map((row) => Number(row[at]));
  const stride = Math.ceil(ticks.length / MOST_TICKS);
  return ticks.filter((_, i) => i % stride === 0 || i === ticks.length - 1);
}

/**
 * The mean, highest and lowest of one column against another, with a line for each mix of the other
 * varied resources. Failed runs are left out. Against the tick, a run that has ended keeps its last
 * value, so every point is a mean of all runs. Otherwise only a run's last row counts.
 *
 * @param {Table} table
 * @param {string} x
 * @param {string} y
 * @param {string[]} sampled resources whose values differ from point to point, and so make no lines
 */
export function summarise(table, x, y, sampled = []) {
  const { columns } = table;
  const others = rolesOf(columns).varied.filter((name) => name !== x && !sampled.includes(name));
  const [xAt, yAt] = [columns.indexOf(x), columns.indexOf(y)];
  const runs = runsOf(table);
  const ticks = x === "tick" ? ticksOf(runs, xAt) : [];
  /** @param {Value[][]} run @returns {(number | null)[][]} */
  function pointsOf(run) {
    let next = 0;
    return x !== "tick"
      ? [[xAt, yAt].map((at) => toNumber(run[run.length - 1][at]))]
      : ticks.map((tick) => {
          while (next < run.length && Number(run[next][xAt]) <= tick) {
            next++;
          }
          return [tick, toNumber(run[next - 1]?.[yAt])];
        });
  }

  /** @type {Map<string, Map<number, {sum: number, count: number, high: number, low: number}>>} */
  const groups = new Map();
  for (const run of runs) {
    const label =
      others.map((name) => `${name} = ${toJson(run[0][columns.indexOf(name)])}`).join(", ") || y;
    const group = groups.get(label) ?? new Map();
    groups.set(label, group);
    for (const [at, value] of pointsOf(run)) {
      if (at !== null && value !== null) {
        const { sum = 0, count = 0, high = value, low = value } = group.get(at) ?? {};
        group.set(at, {
          sum: sum + value,
          count: count + 1,
          high: Math.max(high, value),
          low: Math.min(low, value),
        });
      }
    }
  }
  const drawn = [...groups].slice(0, MOST_LINES);
  const xs = [...new Set(drawn.flatMap(([, group]) => [...group.keys()]))].sort((a, b) => a - b);
  const lines = drawn.map(([label, group], hue) => {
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
