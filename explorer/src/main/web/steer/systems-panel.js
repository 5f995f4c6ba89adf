import { get, route, send } from "../api/client.js";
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
  const total = systems.reduce((sum, system) => sum + system.meanMicros, 0);

  /** @param {string} name @param {boolean} enabled */
  async function enable(name, enabled) {
    const url = route(["worlds", world.name, "rules", name]);
    await send("PUT", url, { ...(await get(url)), enabled });
  }

  /** @param {System} system */
  function row({ name, kind, meanMicros, matched, skipped, lastSkip }) {
    const rule = definitions.spec.rules?.find((each) => each.name === name);
    const enabled = rule?.enabled !== false;
    const facts = [kind, typeof matched === "number" && `${count(matched)} matched`];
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
      <progress aria-label=${`Share of ${name}`} value=${meanMicros} max=${total || 1} />
      ${Boolean(skipped) && html`<p class="caution small">${count(skipped ?? 0)} skipped. ${lastSkip}</p>`}
    </li>`;
  }
  return html`
    <dl class="figures">
      <div>
        <dt>Systems take</dt>
        <dd>${duration(total)}</dd>
      </div>
      <div>
        <dt>Of a tick</dt>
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
