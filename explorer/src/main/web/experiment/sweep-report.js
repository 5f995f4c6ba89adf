/** What a sweep was asked to do, and why runs failed. */
import { toJson } from "../api/json.js";
import { link } from "../ui/address.js";
import { count, counted } from "../ui/format.js";
import { html } from "../ui/html.js";
import { heading } from "../ui/parts.js";
import { listValues } from "./sweep-form.js";
import { rolesOf } from "./sweep-summary.js";

/** @import { Table, Value } from "../api/types.js" */

const LISTED = 5;

/** @param {Record<string, any>} asked */
export function design({ world, from, vary, points, sample, set, seeds, ticks, until }) {
  const source = from
    ? html`<a href=${link("worlds", from.world)}>${from.world}</a>, from tick
        ${count(from.tick ?? 0)}`
    : typeof world === "string" && !world.includes(":")
      ? `the example ${world}`
      : (world?.name ?? "a spec");
  const facts = [
    ["World", source],
    ...Object.entries(vary ?? {}).map(([name, values]) => [name, listValues(values)]),
    ...Object.entries(sample?.ranges ?? {}).map(([name, [low, high]]) => [
      name,
      `${counted(sample.count, "point")} from ${low} to ${high}`,
    ]),
    ...Object.entries(set ?? {}).map(([name, value]) => [name, toJson(value)]),
    ["Points", points && count(points.length)],
    ["Seeds", Array.isArray(seeds) ? listValues(seeds) : seeds],
    ["Ticks", count(ticks)],
    ["Until", until && html`<code>${until}</code>`],
  ];
  return html`<section aria-label="Design">
    <dl class="facts">
      ${facts
        .filter(([, value]) => value)
        .map(
          ([name, value]) =>
            html`<div>
              <dt>${name}</dt>
              <dd>${value}</dd>
            </div>`,
        )}
    </dl>
  </section>`;
}

/** @param {Table} table */
export function failures({ columns, rows }) {
  /** @type {Map<string, {first: Value[], runs: number}>} */
  const causes = new Map();
  for (const row of rows.filter((each) => each.at(-1) !== null)) {
    const cause = `${row.at(-1)}`.replace(/\d+/g, "");
    causes.set(cause, {
      first: causes.get(cause)?.first ?? row,
      runs: (causes.get(cause)?.runs ?? 0) + 1,
    });
  }
  /** @param {Value[]} row */
  const settings = (row) =>
    ["seed", ...rolesOf(columns).varied]
      .map((name) => `${name} = ${toJson(row[columns.indexOf(name)])}`)
      .join(", ");
  return (
    causes.size > 0 &&
    html`<section class="stack" aria-label="Failures">
      ${heading("Why runs failed")}
      ${[...causes.values()]
        .slice(0, LISTED)
        .map(
          ({ first, runs }) =>
            html`<p class="refusal">
              <b>${counted(runs, "run")}, first with ${settings(first)}.</b> ${first.at(-1)}
            </p>`,
        )}
      ${causes.size > LISTED && html`<p class="muted">The CSV has ${counted(causes.size - LISTED, "more cause")}.</p>`}
    </section>`
  );
}
