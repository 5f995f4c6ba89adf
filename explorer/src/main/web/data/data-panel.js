import { download, get, route } from "../api/client.js";
import { ExpressionPlot } from "../past/expression-plot.js";
import { setOptions } from "../ui/address.js";
import { fileInput } from "../ui/files.js";
import { count, counted } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { Choice, heading, refusal } from "../ui/parts.js";
import { dataTable } from "../ui/table.js";
import { optionField } from "../ui/value-editor.js";
import { binsOf } from "./bins.js";

/** @typedef {import("../world/world-page.js").Context & {query: import("../inspect/query-bar.js").Query}} Props */

const LISTED = 100;

/** @param {Props} props */
export function DataPanel(props) {
  return html`<${Histogram} ...${props} /> <${ExpressionPlot} ...${props} />
    <${Tables} ...${props} />
    <section aria-label="Import">
      ${heading("Import")}
      <p class="muted">
        Drop a CSV file on this page, or
        <label class="link">choose one${fileInput(props.importFiles)}</label>. Each row becomes an
        entity.
      </p>
    </section>`;
}

/** @param {Props} props */
function Histogram({ world, options, at, query }) {
  const column = options.histogram;
  const url = route(["worlds", world.name, "frame"], { ...(query.lit && query.filter), column });
  async function load() {
    const { total, columns } = await get(`${url}${at === undefined ? "" : `&tick=${at}`}`);
    return { total, counted: columns[0].length, bins: binsOf(columns[0]) };
  }
  const { data, problem } = usePoll(async () => (column ? load() : null), [url], 400, at);
  const most = Math.max(1, ...(data?.bins.map((bin) => bin.count) ?? []));
  const whom = query.lit ? ["match", "matches"] : ["entity", "entities"];
  return html`<section aria-label="Histogram">
    ${heading("Histogram", data && html`<span class="muted">${data.counted < data.total && `${count(data.counted)} of `}${counted(data.total, whom[0], whom[1])}</span>`)}
    ${optionField(options, "histogram", "Expression to count", "an expression of each entity")}
    ${refusal(problem)}
    ${!column && html`<p class="muted small">It counts the matches of the query, or else all entities.</p>`}
    <ol class="bars">
      ${data?.bins.map(
        (bin) =>
          html`<li>
            <span title=${bin.label}>${bin.label}</span>
            <progress aria-hidden="true" value=${bin.count} max=${most} />
            <b class="number">${count(bin.count)}</b>
          </li>`,
      )}
    </ol>
  </section>`;
}

/** @param {Props} props */
function Tables({ world, definitions, options }) {
  const names = Object.keys(definitions.spec.tables ?? {});
  const name = names.find((each) => each === options.table) ?? names[0];
  /** @param {import("../api/client.js").Parameters} parameters */
  const url = (parameters) => route(["worlds", world.name, "tables", name], parameters);
  const from = options.rowsFrom;
  const { data, problem } = usePoll(
    async () => name && get(url({ from, limit: LISTED })),
    [name, from],
    2000,
  );
  const action = useAction();
  const save = () =>
    action.run(() => download(url({ format: "csv" }), `${world.name}-${name}.csv`));
  return html`<section aria-label="Tables">
    ${heading("Tables", name && iconButton("download", "Download the table as CSV", save))}
    ${
      name
        ? html`<div class="row">
            <${Choice}
              label="Table"
              value=${name}
              choices=${names}
              choose=${(/** @type {string} */ table) => setOptions({ table })}
            />
            ${optionField(options, "rowsFrom", "First tick of the rows", "from tick 0")}
          </div>`
        : html`<p class="muted">
            A table records entities or events as the world runs.
            <button class="link" onClick=${() => setOptions({ panel: "rules", edit: "tables/" })}>
              Add a table
            </button>
          </p>`
    }
    ${refusal(action.problem ?? problem)} ${data && dataTable(`Rows of ${name}`, data)}
    ${data?.rows.length === LISTED && html`<p class="muted small">These are ${LISTED} rows. The download has all.</p>`}
  </section>`;
}
