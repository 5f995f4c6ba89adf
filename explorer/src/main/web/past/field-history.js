import { useMemo } from "preact/hooks";
import { get, route } from "../api/client.js";
import { Chart } from "../ui/chart.js";
import { count, describeChange } from "../ui/format.js";
import { usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { refusal } from "../ui/parts.js";
import { leavesOf, toNumber } from "../ui/values.js";

/** @import { Change, Value } from "../api/types.js" */
/** @typedef {{from: number, to: number, initial: Record<string, Value>, changes: Change[]}} History */

const TICKS = 200;
const LISTED = 30;
const MOST_LINES = 6;

/** A line for each number in a component, with a point at each tick. @param {History} history @param {string} name */
function linesOf({ from, to, initial, changes }, name) {
  const xs = Array.from({ length: to - from + 1 }, (_, i) => from + i);
  const atEnd = new Map(changes.map(({ tick, value }) => [tick, value]));
  let value = initial[name] ?? null;
  const states = xs.map(
    (tick) =>
      new Map(leavesOf(name, (value = atEnd.has(tick) ? (atEnd.get(tick) ?? null) : value))),
  );
  const paths = new Set(
    states.flatMap((state) =>
      [...state.keys()].filter((path) => toNumber(state.get(path)) !== null),
    ),
  );
  const lines = [...paths].slice(0, MOST_LINES).map((path, hue) => ({
    label: path.slice(name.length + 1) || name,
    hue,
    values: states.map((state) => toNumber(state.get(path))),
  }));
  return { xs, lines };
}

/** @param {Change["by"]} by */
const author = ({ kind, name, caller }) => `${kind} ${name}${caller ? ` of ${caller}` : ""}`;

/** How a component of the selected entity came to its value.
 * @param {import("../world/world-page.js").Context & {name: string}} props */
export function FieldHistory({ world, options, at, name }) {
  const to = at ?? world.tick;
  const from = Math.max(world.keptFrom ?? 0, to - TICKS);
  const url = route(["worlds", world.name, "entities", options.entity ?? "", "history"], {
    select: name,
    from,
    to,
  });
  const moving = at === undefined && world.status === "running";
  /** @type {{data?: History, problem?: Error}} */
  const { data, problem } = usePoll(() => get(url), [], 3000, moving || to);
  const plot = useMemo(() => data && linesOf(data, name), [data]);
  return html`<div class="history" role="group" aria-label=${`Past of ${name}`}>
    ${refusal(problem)}
    ${plot && plot.lines.length > 0 && html`<${Chart} xLabel="tick" ...${plot} />`}
    ${data?.changes.length === 0 && html`<p class="muted">No change since tick ${count(data.from)}.</p>`}
    <ol class="log" tabindex="0">
      ${data?.changes
        .slice(-LISTED)
        .reverse()
        .map(
          ({ tick, old, value, by }) =>
            html`<li>
              <span class="muted">${tick}</span>
              <div><b>${author(by)}</b> ${describeChange(old, value)}</div>
            </li>`,
        )}
    </ol>
  </div>`;
}
