import { useMemo } from "preact/hooks";
import { download, get, route } from "../api/client.js";
import { Chart } from "../ui/chart.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { heading, refusal } from "../ui/parts.js";
import { optionField } from "../ui/value-editor.js";
import { leavesOf, toNumber } from "../ui/values.js";

/** @import { Table } from "../api/types.js" */

const POINTS = 300;

/** @param {Table} table */
function plotOf({ rows }) {
  const leaves = rows.map((row) => new Map(leavesOf("value", row[1])));
  const sample = leaves.findLast((row) =>
    [...row.values()].some((value) => toNumber(value) !== null),
  );
  const lines = [...(sample?.keys() ?? [])].map((label, hue) => ({
    label,
    hue,
    values: leaves.map((row) => toNumber(row.get(label))),
  }));
  return {
    xs: rows.map(([tick]) => Number(tick)),
    lines,
    truthY: typeof sample?.get("value") === "boolean",
  };
}

/** Any expression over the kept ticks. @param {import("../world/world-page.js").Context} props */
export function ExpressionPlot({ world, options, at }) {
  const { series: expr, entity: self } = options;
  const every = Math.max(1, Math.ceil((world.tick - (world.keptFrom ?? 0)) / POINTS));
  /** @param {import("../api/client.js").Parameters} more */
  const url = (more) => route(["worlds", world.name, "series"], { expr, self, ...more });
  // It replays the whole past, so a world that runs is asked only now and then.
  const { data, problem } = usePoll(
    async () => expr && get(url({ every })),
    [expr, self],
    15_000,
    world.status === "paused" && world.tick,
  );
  const plot = useMemo(() => data && plotOf(data), [data]);
  const action = useAction();
  const save = () => action.run(() => download(url({ format: "csv" }), `${world.name}-series.csv`));
  return html`<section aria-label="Over time">
    ${heading("Over time", plot && iconButton("download", "Download the series as CSV", save))}
    ${optionField(options, "series", "Expression to plot", "an expression of the world")}
    ${refusal(action.problem ?? problem)}
    ${
      !expr
        ? html`<p class="muted small">
            It is worked out for past ticks, so it need not have been recorded. The selected entity
            is self.
          </p>`
        : !plot
          ? !problem && html`<p class="muted">Replaying…</p>`
          : plot.lines.length > 0
            ? html`<${Chart} xLabel="tick" marker=${at} ...${plot} />`
            : html`<p class="muted">It is no number at any kept tick.</p>`
    }
  </section>`;
}
