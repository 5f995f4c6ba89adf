import { useState } from "preact/hooks";
import { get, route } from "../api/client.js";
import { ExperimentPanel } from "../experiment/experiment-panel.js";
import { EntityList } from "../inspect/entity-list.js";
import { EventLog } from "../inspect/event-log.js";
import { Inspector } from "../inspect/inspector.js";
import { QueryBar, useQuery } from "../inspect/query-bar.js";
import { Stage } from "../stage/stage.js";
import { ControlsPanel } from "../steer/controls-panel.js";
import { DefinitionsPanel } from "../steer/definitions-panel.js";
import { Plots } from "../steer/plots.js";
import { SystemsPanel } from "../steer/systems-panel.js";
import { setOptions } from "../ui/address.js";
import { count } from "../ui/format.js";
import { emptyPage, TopBar } from "../ui/frame.js";
import { useAction, usePoll, useTitle } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { badge, Tabs } from "../ui/parts.js";
import { Transport } from "./transport.js";

/** @import { Definitions, World } from "../api/types.js" */

/**
 * What each part of a world's page is given.
 *
 * @typedef {{world: World, definitions: Definitions, options: import("../ui/address.js").Options}} Context
 */

/** @type {Record<string, (context: Context) => unknown>} */
const PANELS = {
  controls: ControlsPanel,
  rules: DefinitionsPanel,
  events: EventLog,
  systems: SystemsPanel,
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
  const status = usePoll(() => get(route(["worlds", name])), [name], 250);
  const found = Boolean(status.data);
  const loaded = usePoll(async () => found && loadDefinitions(name), [name, found], 1500);
  return status.data && loaded.data
    ? html`<${Workbench} world=${status.data} definitions=${loaded.data} options=${options} />`
    : emptyPage(status.problem ?? loaded.problem);
}

/** @param {Context} context */
function Workbench(context) {
  const { world, definitions, options } = context;
  const [restarts, setRestarts] = useState(0);
  const action = useAction();
  const query = useQuery(context);
  const panel = Object.keys(PANELS).find((name) => name === options.panel) ?? "controls";
  return html`
    <${TopBar}>
      <h1 title=${world.description}>${world.name}</h1>
      ${badge(world.status)}
      <${Transport}
        world=${world}
        run=${action.run}
        onRestarted=${() => setRestarts(restarts + 1)}
      />
    <//>
    ${world.error && failure(world.error, definitions)}
    ${
      action.problem &&
      html`<p class="banner failure" role="alert">
        <span>${action.problem.message}</span>${iconButton("close", "Dismiss", action.clear)}
      </p>`
    }
    <main class="workbench" data-panel=${panel} key=${restarts}>
      <div class="middle">
        <${Stage} ...${context} lit=${query.lit} />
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
        >
          <${PANELS[panel]} ...${context} />
        <//>
      </div>
    </main>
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
