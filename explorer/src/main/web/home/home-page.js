import { useState } from "preact/hooks";
import { get, heartbeat, route, send } from "../api/client.js";
import { link } from "../ui/address.js";
import { DeleteButton } from "../ui/confirm.js";
import { count } from "../ui/format.js";
import { TopBar } from "../ui/frame.js";
import { useAction, usePoll, useTitle } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { icon, iconButton } from "../ui/icons.js";
import { badge, heading, refusal } from "../ui/parts.js";

import { FileDrop } from "./file-drop.js";
import { Gallery, openExample } from "./gallery.js";
import { NewWorldDialog } from "./new-world.js";

/** @import { Sweep, World } from "../api/types.js" */

export function HomePage() {
  useTitle("Orrery");
  const { data, problem } = usePoll(() => heartbeat(route(["worlds"])), [], 1000);
  /** @type {World[]} */
  const worlds = data?.worlds ?? [];
  /** @type {Sweep[]} */
  const sweeps = usePoll(() => get(route(["sweeps"])), [], 2000).data?.sweeps ?? [];
  const [creating, setCreating] = useState(/** @type {{example?: string} | null} */ (null));
  const action = useAction();
  return html`
    <${TopBar} />
    <main class="page">
      <section class="hero">
        <div class="stack">
          <h1>See a world run, and steer it</h1>
          <p class="muted">
            Every entity, rule and number is yours to change while it runs. Then fork it, and see
            what your change did.
          </p>
          <div class="row wrap">
            <button
              class="primary large"
              disabled=${action.busy}
              onClick=${() => action.run(() => openExample("boids", { play: true }))}
            >
              ${icon("play")} Watch a flock of birds
            </button>
            <button class="large" onClick=${() => setCreating({})}>
              ${icon("plus")} New world
            </button>
          </div>
          ${refusal(action.problem ?? problem)}
        </div>
        <${FileDrop} />
      </section>
      ${worlds.length > 0 && html`<${Worlds} worlds=${worlds} />`}
      ${sweeps.length > 0 && sweepList(sweeps)}
      <${Gallery} copy=${(/** @type {string} */ example) => setCreating({ example })} />
      ${creating && html`<${NewWorldDialog} ...${creating} onClose=${() => setCreating(null)} />`}
    </main>
  `;
}

const MOST_LISTED = 200;

/** @param {{worlds: World[]}} props */
function Worlds({ worlds }) {
  const action = useAction();
  /** @param {World} world */
  function row({ name, description, status, tick, entityCount, error }) {
    /** @param {string} verb */
    const command = (verb) => () => action.run(() => send("POST", route(["worlds", name, verb])));
    return html`<tr key=${name}>
      <th scope="row"><a href=${link("worlds", name)}>${name}</a></th>
      <td>${badge(status)}</td>
      <td class="wide muted">${error?.message ?? description}</td>
      <td class="number">${count(entityCount)}</td>
      <td class="number optional">${count(tick)}</td>
      <td>
        <div class="row">
          ${
            status === "running" || status === "stepping"
              ? iconButton("pause", `Pause ${name}`, command("pause"))
              : iconButton("play", `Play ${name}`, command("resume"))
          }
          <${DeleteButton}
            verb="Delete"
            subject=${name}
            warning="The world and its history will be gone for good."
            perform=${() => send("DELETE", route(["worlds", name]))}
          />
        </div>
      </td>
    </tr>`;
  }
  const [filter, setFilter] = useState("");
  const found = worlds.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const finder = html`<input
    type="search"
    aria-label="Find a world"
    placeholder="Find a world"
    onInput=${(/** @type {import("../ui/html.js").InputChange} */ event) => setFilter(event.currentTarget.value)}
  />`;
  return html`<section aria-label="Worlds">
    ${heading("Worlds", (worlds.length > 10 || filter) && finder)} ${refusal(action.problem)}
    <table class="listing">
      <thead>
        <tr>
          <th>Name</th>
          <th>Status</th>
          <th class="wide">About</th>
          <th class="number">Entities</th>
          <th class="number optional">Tick</th>
          <td />
        </tr>
      </thead>
      <tbody>
        ${found.slice(0, MOST_LISTED).map(row)}
      </tbody>
    </table>
    ${
      found.length > MOST_LISTED &&
      html`<p class="muted">And ${count(found.length - MOST_LISTED)} more. Find them by name.</p>`
    }
  </section>`;
}

/** @param {Sweep[]} sweeps */
const sweepList = (sweeps) =>
  html`<section aria-label="Sweeps">
    ${heading("Sweeps")}
    <table class="listing">
      <tbody>
        ${sweeps.map(
          ({ name, status, done, total }) =>
            html`<tr key=${name}>
              <th scope="row"><a href=${link("sweeps", name)}>${name}</a></th>
              <td>${badge(status)}</td>
              <td class="wide"><progress aria-label=${name} value=${done} max=${total} /></td>
              <td class="number">${count(done)} of ${count(total)} runs</td>
            </tr>`,
        )}
      </tbody>
    </table>
  </section>`;
