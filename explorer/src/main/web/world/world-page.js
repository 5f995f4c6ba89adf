import { useEffect, useState } from "preact/hooks";
import { connected, get, heartbeat, route } from "../api/client.js";
import { CsvImport } from "../data/csv-import.js";
import { DataPanel } from "../data/data-panel.js";
import { lazy } from "../editor/lazy.js";
import { ExperimentPanel } from "../experiment/experiment-panel.js";
import { EntityList } from "../inspect/entity-list.js";
import { EventLog } from "../inspect/event-log.js";
import { Inspector } from "../inspect/inspector.js";
import { QueryBar, useQuery } from "../inspect/query-bar.js";
import { Timeline, usePastTick } from "../past/timeline.js";
import { placement } from "../stage/plan.js";
import { Stage } from "../stage/stage.js";
import { ControlsPanel } from "../steer/controls-panel.js";
import { DefinitionsPanel } from "../steer/definitions-panel.js";
import { Plots } from "../steer/plots.js";
import { SystemsPanel } from "../steer/systems-panel.js";
import { setOptions } from "../ui/address.js";
import { count } from "../ui/format.js";
import { emptyPage, TopBar } from "../ui/frame.js";
import { useAction, useCell, useDrop, usePoll, useTitle } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { badge, Tabs } from "../ui/parts.js";
import { Transport } from "./transport.js";

/** @import { Definitions, World } from "../api/types.js" */

/**
 * What each part of a world's page is given.
 * @typedef {object} Context
 * @property {World} world
 * @property {Definitions} definitions
 * @property {import("../ui/address.js").Options} options
 * @property {number} [at] the past tick that is shown, if it is not the present
 * @property {() => void} onRestarted
 * @property {(files: File[]) => void} importFiles
 */

/** @type {Record<string, unknown>} */
const PANELS = {
  controls: ControlsPanel,
  model: lazy(async () => (await import("../editor/model-editor.js")).ModelEditor),
  rules: DefinitionsPanel,
  events: EventLog,
  systems: SystemsPanel,
  data: DataPanel,
  experiment: ExperimentPanel,
};

/** @param {string} name @returns {Promise<Definitions>} */
async function loadDefinitions(name) {
  // One after another, to leave the browser's few connections to others.
  const spec = await get(route(["worlds", name, "spec"]));
  const { components } = await get(route(["worlds", name, "components"]));
  /** @type {{graphs: {name: string}[]}} */
  const { graphs } = await get(route(["worlds", name, "graphs"]));
  const trees = await get(route(["worlds", name, "tree"], { limit: 0 }));
  return { spec, components, graphs: graphs.map((graph) => graph.name), hasTrees: trees.total > 0 };
}

/** @param {{name: string, options: Context["options"]}} props */
export function WorldPage({ name, options }) {
  useTitle(`${name} · Orrery`);
  const status = usePoll(() => heartbeat(route(["worlds", name])), [name], 250);
  const found = Boolean(status.data);
  const loaded = usePoll(async () => found && loadDefinitions(name), [name, found], 1500);
  return status.data && loaded.data
    ? html`<${Workbench} world=${status.data} definitions=${loaded.data} options=${options} />`
    : emptyPage(status.problem ?? loaded.problem);
}

/** An address may select an entity by its key, but the view and the log know only ids.
 * @param {string} world @param {string | undefined} entity */
function useSelectionById(world, entity) {
  useEffect(() => {
    let wanted = true;
    if (entity && !/^\d+$/.test(entity)) {
      get(route(["worlds", world, "entities", entity])).then(
        ({ id }) => wanted && setOptions({ entity: id }),
        () => {}, // The inspector says what is wrong with the selection.
      );
    }
    return () => void (wanted = false);
  }, [entity]);
}

/** @param {Pick<Context, "world" | "definitions" | "options">} props */
function Workbench({ world, definitions, options }) {
  const [restarts, setRestarts] = useState(0);
  const [at, goTo] = usePastTick(world, options);
  const [files, importFiles] = useState(/** @type {File[] | null} */ (null));
  function onRestarted() {
    goTo(null);
    setRestarts((times) => times + 1);
  }
  const context = { world, definitions, options, at, onRestarted, importFiles };
  const dropping = useDrop(importFiles);
  const online = useCell(connected);
  useSelectionById(world.name, options.entity);
  const action = useAction();
  const query = useQuery(context);
  const panel = Object.keys(PANELS).find((name) => name === options.panel) ?? "controls";
  return html`
    <${TopBar}>
      <h1 title=${world.description}>${world.name}</h1>
      ${badge(online ? world.status : "unknown")} <${Transport} ...${context} run=${action.run} />
    <//>
    ${world.error && failure(world.error, definitions)}
    ${
      action.problem &&
      html`<p class="banner failure" role="alert">
        <span>${action.problem.message}</span>${iconButton("close", "Dismiss", action.clear)}
      </p>`
    }
    <main class="workbench" data-panel=${panel}>
      <div class="middle" key=${restarts}>
        <${Stage} ...${context} lit=${query.lit} />
        <${Timeline} ...${context} goTo=${goTo} run=${action.run} />
        <${Plots} ...${context} />
      </div>
      <div class="left">
        <${QueryBar} ...${context} query=${query} />
        <${EntityList} ...${context} query=${query} />
        ${options.entity && html`<${Inspector} key=${options.entity} ...${context} />`}
      </div>
      <div class="right">
        <${Tabs}
          label="Panels"
          tabs=${Object.keys(PANELS)}
          chosen=${panel}
          choose=${(/** @type {string} */ tab) => setOptions({ panel: tab })}
          panel=${(/** @type {string} */ tab) => html`<${PANELS[tab]} ...${context} query=${query} />`}
        />
      </div>
    </main>
    ${dropping && html`<p class="dropping">Drop a CSV file to import its rows as entities</p>`}
    ${files && html`<${CsvImport} world=${world.name} place=${placement(definitions)} files=${files} onClose=${() => importFiles(null)} />`}
  `;
}

/** @param {NonNullable<World["error"]>} error @param {Definitions} definitions */
function failure({ tick, system, message }, { spec }) {
  const reason = message.replace(/^\w+ '.*?' failed in tick \d+: /, "");
  const isRule = spec.rules?.some(({ name }) => name === system);
  return html`<p class="banner failure" role="alert">
    <span><b>Failed at tick ${count(tick)}${system && ` in ${system}`}.</b> ${reason}</span>
    ${
      isRule &&
      html`<button onClick=${() => setOptions({ panel: "rules", edit: `rules/${system}` })}>
        Edit the rule
      </button>`
    }
  </p>`;
}
