import { route, send, sendBody } from "../api/client.js";
import { setOptions } from "../ui/address.js";
import { counted } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html, submitted } from "../ui/html.js";
import { cautions, Dialog, labelled, refusal } from "../ui/parts.js";
import { fromText } from "../ui/values.js";
import { buttonSettings, readOrigin, stateResources } from "./origin.js";

/**
 * Says what a restart drops, and then restarts: from the world's origin, or from a text.
 *
 * @param {import("./world-page.js").Context & {from?: {text: string, losses: string[], done: () => void}, onClose: () => void}} props
 */
export function RestartDialog({ world, definitions: { spec }, from, onClose, onRestarted }) {
  const { name, status, tick, entityCount } = world;
  const possible = usePoll(
    async () => Boolean(from) || (await readOrigin(name)) !== null,
    [],
    60_000,
  ).data;
  const action = useAction();

  /** @param {Record<string, string>} fields */
  async function fromOrigin({ seed, changes }) {
    for (const [resource, value] of changes ? await buttonSettings(name, spec) : []) {
      await send("PUT", route(["worlds", name, "resources", resource]), value);
    }
    const body = { seed: fromText(seed, "int"), definitions: changes ? "present" : "original" };
    await send("POST", route(["worlds", name, "restart"]), body);
  }
  const onSubmit = submitted((fields) =>
    action.run(async () => {
      const url = route(["worlds"], { name, replace: true, paused: status !== "running" });
      await (from
        ? sendBody("POST", url, from.text, "application/yaml").then(from.done)
        : fromOrigin(fields));
      onRestarted();
      onClose();
    }),
  );
  function write() {
    onClose();
    setOptions({ panel: "model" });
  }
  const state = [...stateResources(spec)];
  const hasTables = Object.keys(spec.tables ?? {}).length > 0;
  return html`<${Dialog} title=${`Restart ${name}`} onClose=${onClose}>
    ${
      possible === false
        ? html`<p>
              This world has no origin, which is the spec that made it. So the service does not know
              which entities it began with.
            </p>
            <div class="actions"><button class="primary" onClick=${write}>Write one</button></div>`
        : html`<form class="stack" onSubmit=${onSubmit}>
            <p>
              It begins again at tick 0, from ${from ? "the text in the editor" : "its model"}. That
              drops its ${counted(entityCount, "entity", "entities")},
              ${hasTables && "the rows of its tables, "}and the history and plots of
              ${counted(tick, "tick")}.
            </p>
            ${
              from
                ? html`<p>Resources get the values that the text gives them.</p>
                    ${cautions(from.losses)}`
                : html`${labelled("Seed", { name: "seed", type: "number", defaultValue: world.seed, required: true, autofocus: true })}
                    <label class="row"
                      ><input type="checkbox" name="changes" defaultChecked />Keep the present rules
                      and settings</label
                    >
                    ${state.length > 0 && html`<p class="muted">What the rules have made of ${state.join(", ")} is not kept.</p>`}`
            }
            ${refusal(action.problem)}
            <div class="actions">
              <button class="primary" disabled=${!possible || action.busy}>Restart</button>
            </div>
          </form>`
    }
  <//>`;
}
