import { get, getExact, route, send } from "../api/client.js";
import { setOptions } from "../ui/address.js";
import { brief, count, duration } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { refusal } from "../ui/parts.js";

/** @import { System } from "../api/types.js" */

/** Where a tick's time goes. @param {import("../world/world-page.js").Context} props */
export function SystemsPanel({ world, definitions }) {
  const { data, problem } = usePoll(() => get(route(["worlds", world.name, "systems"])), [], 500);
  const action = useAction();
  /** @type {System[]} */
  const systems = data?.systems ?? [];
  /** @param {string} name */
  const ruleOf = (name) => definitions.spec.rules?.find((each) => each.name === name);
  /** The service's mean is of one run, and not everything runs at every tick. @param {System} system */
  function microsPerTick({ name, meanMicros }) {
    const { enabled, args, observe, every = 1 } = ruleOf(name) ?? {};
    return enabled === false || args || observe ? 0 : meanMicros / every;
  }
  const total = systems.reduce((sum, system) => sum + microsPerTick(system), 0);

  /** @param {string} name @param {boolean} enabled */
  async function enable(name, enabled) {
    const url = route(["worlds", world.name, "rules", name]);
    await send("PUT", url, { ...(await getExact(url)), enabled });
  }

  /** @param {System} system */
  function row(system) {
    const { name, kind, meanMicros, matched, skipped, lastSkip } = system;
    const rule = ruleOf(name);
    const enabled = rule?.enabled !== false;
    const facts = [
      (rule?.every ?? 1) > 1 ? `every ${rule?.every} ticks` : kind,
      typeof matched === "number" && `${count(matched)} matched`,
    ];
    return html`<li key=${name}>
      <input
        type="checkbox"
        aria-label=${`Run ${name}`}
        checked=${enabled}
        disabled=${!rule}
        onClick=${(/** @type {Event} */ event) => {
          event.preventDefault();
          action.run(() => enable(name, !enabled));
        }}
      />
      <span>
        ${
          rule
            ? html`<button
                class="link"
                onClick=${() => setOptions({ panel: "rules", edit: `rules/${name}` })}
              >
                ${name}
              </button>`
            : html`<b>${name}</b>`
        }
        <span class="muted small">${facts.filter(Boolean).join(" · ")}</span>
      </span>
      <b class="number">${duration(meanMicros)}</b>
      <progress aria-label=${`Share of ${name}`} value=${microsPerTick(system)} max=${total || 1} />
      ${Boolean(skipped) && html`<p class="caution small">${count(skipped ?? 0)} skipped. ${lastSkip}</p>`}
    </li>`;
  }
  return html`
    <dl class="figures">
      <div>
        <dt>Time a tick</dt>
        <dd>${duration(total)}</dd>
      </div>
      <div>
        <dt>Of a core</dt>
        <dd>${brief((total * world.tickRate) / 10_000, 2)}%</dd>
      </div>
      <div>
        <dt>World time</dt>
        <dd>${brief(world.time, 4)} s</dd>
      </div>
    </dl>
    ${refusal(action.problem ?? problem)}
    <ol class="systems" aria-label="Systems, in running order">
      ${systems.map(row)}
    </ol>
    ${data && systems.length === 0 && html`<p class="muted">This world has no rules or systems yet.</p>`}
  `;
}
