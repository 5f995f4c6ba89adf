import { download, get, route } from "../api/client.js";
import { setOptions } from "../ui/address.js";
import { freeName } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html, submitted } from "../ui/html.js";
import { icon } from "../ui/icons.js";
import { Choice, heading, labelled, refusal } from "../ui/parts.js";
import { fromText } from "../ui/values.js";
import { forkWorld } from "./fork.js";
import { SweepForm } from "./sweep-form.js";

/** @import { World } from "../api/types.js" */
/** @import { Context } from "../world/world-page.js" */

/** @param {Context} context */
export function ExperimentPanel(context) {
  return html`<${Fork} ...${context} /><${SweepForm} ...${context} /><${Save} ...${context} />`;
}

/** @param {Context} props */
function Fork({ world, options }) {
  /** @type {World[]} */
  const worlds = usePoll(() => get(route(["worlds"])), [], 3000).data?.worlds ?? [];
  const action = useAction();
  const suggestion = freeName(`${world.name}-fork`, worlds);
  const onSubmit = submitted(({ name, tick, seed }) =>
    action.run(() => {
      const whole = (/** @type {string} */ text) => (text ? fromText(text, "int") : undefined);
      return forkWorld(
        world.name,
        { name: name.trim(), tick: whole(tick), seed: whole(seed) },
        options,
      );
    }),
  );
  const others = worlds.map(({ name }) => name).filter((name) => name !== world.name);
  return html`<section aria-label="Fork">
    ${heading("Fork")}
    <form class="stack" onSubmit=${onSubmit}>
      <p class="muted">
        A paused copy, from now or an earlier tick. Its plots lie over this world's.
      </p>
      <div class="row">
        ${labelled("Name", { name: "name", placeholder: suggestion })}
        ${labelled("At tick", { name: "tick", type: "number", min: 0, placeholder: "now" })}
        ${labelled("Seed", { name: "seed", type: "number", placeholder: "same" })}
      </div>
      <div class="row">
        <button class="primary" disabled=${action.busy}>${icon("fork")} Fork</button>
        <span class="end" />
        <${Choice}
          label="World to overlay"
          value=${options.compare ?? ""}
          choices=${[["", "Overlay no world"], ...others.map((name) => [name, `Overlay ${name}`])]}
          choose=${(/** @type {string} */ compare) => setOptions({ compare })}
        />
      </div>
      ${refusal(action.problem)}
    </form>
  </section>`;
}

/** @param {Context} props */
function Save({ world: { name } }) {
  const action = useAction();
  /** @param {string} label @param {string} url @param {string} fileName */
  const button = (label, url, fileName) =>
    html`<button disabled=${action.busy} onClick=${() => action.run(() => download(url, fileName))}>
      ${icon("download")} ${label}
    </button>`;
  return html`<section class="stack" aria-label="Save">
    ${heading("Save")}
    <p class="muted">A snapshot is the whole world. Drop it on the first page to bring it back.</p>
    <div class="row">
      ${button("Snapshot", route(["worlds", name, "snapshot"]), `${name}.orrery`)}
      ${button("Definitions", route(["worlds", name, "spec"], { format: "yaml" }), `${name}-definitions.yaml`)}
    </div>
    ${refusal(action.problem)}
  </section>`;
}
