import { useMemo } from "preact/hooks";
import { download, get, heartbeat, route, send } from "../api/client.js";
import { go, setOptions } from "../ui/address.js";
import { Chart } from "../ui/chart.js";
import { DeleteButton } from "../ui/confirm.js";
import { count, counted } from "../ui/format.js";
import { emptyPage, TopBar } from "../ui/frame.js";
import { useAction, usePoll, useTitle } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { icon } from "../ui/icons.js";
import { badge, Choice, heading, refusal } from "../ui/parts.js";
import { dataTable } from "../ui/table.js";
import { design, failures } from "./sweep-report.js";
import { isNumeric, rolesOf, summarise } from "./sweep-summary.js";

/** @import { Sweep, Table } from "../api/types.js" */
/** @import { Options } from "../ui/address.js" */

const LISTED = 100;

/** @param {{name: string, options: Options}} props */
export function SweepPage({ name, options }) {
  useTitle(`${name} · Orrery`);
  const status = usePoll(() => heartbeat(route(["sweeps", name])), [], 500);
  /** @type {Sweep | undefined} */
  const sweep = status.data;
  /** @param {string} [format] */
  const resultsIn = (format) => route(["sweeps", name, "results"], { partial: true, format });
  const results = usePoll(
    async () => sweep && get(resultsIn()),
    [sweep?.status],
    sweep?.status === "running" ? 1000 : 3_600_000,
  );
  const action = useAction();
  if (!sweep) {
    return emptyPage(status.problem);
  }
  return html`
    <${TopBar}
      ><h1>${name}</h1>
      ${badge(sweep.status)}<//
    >
    <main class="page">
      <section class="row wrap" aria-label="Progress">
        <progress class="grow" aria-label="Runs done" value=${sweep.done} max=${sweep.total} />
        <span role="status">
          ${count(sweep.done)} of
          ${counted(sweep.total, "run")}${sweep.failed > 0 && `, ${count(sweep.failed)} failed`}
        </span>
        ${sweep.status === "running" && html`<button onClick=${() => action.run(() => send("POST", route(["sweeps", name, "stop"])))}>Stop</button>`}
        <button onClick=${() => action.run(() => download(resultsIn("csv"), `${name}.csv`))}>
          ${icon("download")} CSV
        </button>
        <${DeleteButton}
          verb="Delete"
          subject=${name}
          warning="The sweep stops, and its results will be gone for good."
          perform=${() => send("DELETE", route(["sweeps", name])).then(() => go("#/"))}
        />
      </section>
      ${refusal(action.problem ?? results.problem)} ${sweep.asked && design(sweep.asked)}
      ${results.last && failures(results.last)}
      ${results.last?.rows.length > 0 && html`<${Results} table=${results.last} sampled=${Object.keys(sweep.asked?.sample?.ranges ?? {})} options=${options} />`}
    </main>
  `;
}

/** @param {{table: Table, sampled: string[], options: Options}} props */
function Results({ table, sampled, options }) {
  const { xChoices, yChoices } = useMemo(() => {
    const { varied, probes } = rolesOf(table.columns);
    const axes = varied.filter((name) => isNumeric(table, name));
    const overTime = table.rows.some((row, i) => row[0] === table.rows[i + 1]?.[0]);
    return {
      xChoices: overTime ? ["tick", ...axes, "seed"] : [...axes, "seed"],
      yChoices: [...probes, "tick"],
    };
  }, [table]);
  const x = xChoices.find((name) => name === options.x) ?? xChoices[0];
  const y = yChoices.find((name) => name === options.y) ?? yChoices[0];
  const { xs, lines, left } = useMemo(() => summarise(table, x, y, sampled), [table, x, y]);
  /** @param {string} name */
  const isTruth = (name) => typeof table.rows[0][table.columns.indexOf(name)] === "boolean";
  /** @param {"x" | "y"} axis @param {string} value @param {string[]} choices */
  const chooser = (axis, value, choices) =>
    html`<${Choice}
      label=${axis === "x" ? "Across" : "Up"}
      value=${value}
      choices=${choices}
      choose=${(/** @type {string} */ name) => setOptions({ [axis]: name })}
    />`;

  return html`
    <section class="result" aria-label="Result">
      <div class="row wrap">
        ${chooser("y", y, yChoices)} against ${chooser("x", x, xChoices)}
        <span class="muted end">
          Lines are means; shades reach from the lowest run to the highest.
          ${x === "tick" && "A run that has ended keeps its last value."}
          ${left > 0 && ` ${counted(left, "more line")} in the CSV.`}
        </span>
      </div>
      <${Chart}
        xLabel=${x}
        xs=${xs}
        lines=${lines}
        points=${xs.length <= 60}
        truthX=${isTruth(x)}
        truthY=${isTruth(y)}
      />
    </section>
    <section aria-label="Rows">
      ${heading(table.rows.length > LISTED ? `The first ${LISTED} of ${counted(table.rows.length, "row")}` : counted(table.rows.length, "row"))}
      ${dataTable("Results", { ...table, rows: table.rows.slice(0, LISTED) })}
    </section>
  `;
}
