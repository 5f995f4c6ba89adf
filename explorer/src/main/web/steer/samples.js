import { get, route } from "../api/client.js";
import { toJson } from "../api/json.js";
import { toNumber } from "../ui/values.js";

/** @import { Table } from "../api/types.js" */

/** As many as the service keeps. */
const KEPT = 10_000;

/**
 * Brings a world's samples up to date. It asks from the last known row on, and starts afresh if that
 * row has changed: the world was then replaced, or went back, or has other probes.
 *
 * @param {string} world
 * @param {Table | undefined} known
 * @returns {Promise<Table>} the known table itself if nothing is new
 */
export async function updateSamples(world, known) {
  /** @param {number} from @returns {Promise<Table>} */
  const read = (from) => get(route(["worlds", world, "samples"], { from }));
  const last = known?.rows.at(-1);
  if (!known || !last) {
    return read(0);
  }
  const { columns, rows } = await read(Number(last[0]));
  if (toJson([columns, rows[0]]) !== toJson([known.columns, last])) {
    return read(0);
  }
  return rows.length === 1
    ? known
    : { columns, rows: known.rows.concat(rows.slice(1)).slice(-KEPT) };
}

/**
 * Lines tables up on the ticks that any of them has.
 *
 * @param {Table[]} tables
 * @returns {{ticks: number[], columns: Map<string, (number | null | undefined)[]>[]}} a value is
 *   undefined where its table has no row, and null where that is no number
 */
export function alignSamples(tables) {
  const all = tables.flatMap(({ rows }) => rows.map((row) => Number(row[0])));
  const ticks = tables.length === 1 ? all : [...new Set(all)].sort((a, b) => a - b);
  const columns = tables.map((table) => {
    let next = 0;
    const rows = ticks.map((tick) =>
      table.rows[next]?.[0] === tick ? table.rows[next++] : undefined,
    );
    return new Map(
      table.columns
        .slice(1)
        .map((name, i) => [name, rows.map((row) => row && toNumber(row[i + 1]))]),
    );
  });
  return { ticks, columns };
}
