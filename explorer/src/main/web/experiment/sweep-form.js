import { get, route, send } from "../api/client.js";
import { go, link } from "../ui/address.js";
import { freeName } from "../ui/format.js";
import { useAction } from "../ui/hooks.js";
import { html, submitted } from "../ui/html.js";
import { heading, labelled, refusal } from "../ui/parts.js";
import { isMapping, resourceType, toText } from "../ui/values.js";
import { useOrigin } from "../world/origin-note.js";
import { startingSpec, writtenResources } from "../world/origin.js";
import { parseValues } from "./sweep-values.js";

/** @param {import("../world/world-page.js").Context} props */
export function SweepForm({ world, definitions: { spec } }) {
  const { origin, note } = useOrigin(world);
  const action = useAction();
  const written = writtenResources(spec);
  const settings = Object.entries(spec.resources ?? {}).flatMap(([name, declared]) => {
    const type = resourceType(declared);
    const simple = typeof type === "string" && ["int", "float", "bool", "string"].includes(type);
    const value = isMapping(declared) ? declared.value : declared;
    return simple && !written.has(name) ? [{ name, type, value }] : [];
  });

  const onSubmit = submitted((fields) =>
    action.run(async () => {
      if (!origin) {
        return;
      }
      const varied = settings
        .map(({ name, type }) => [name, parseValues(name, fields[`vary.${name}`], type)])
        .filter(([, values]) => values.length > 0);
      const { name } = await send("POST", route(["sweeps"]), {
        name: freeName(`${world.name}-sweep`, (await get(route(["sweeps"]))).sweeps),
        world: await startingSpec(origin, spec),
        vary: Object.fromEntries(varied),
        seeds: Number(fields.seeds),
        ticks: Number(fields.ticks),
        until: fields.until.trim() || undefined,
        sampleEvery: fields.every ? Number(fields.every) : undefined,
      });
      go(link("sweeps", name));
    }),
  );
  const whole = { type: "number", min: 1 };
  return html`<section aria-label="Sweep">
    ${heading("Sweep")}
    <form class="stack" onSubmit=${onSubmit}>
      <p class="muted">
        One run from tick 0 for each seed and each mix of values, such as
        <code>1, 2, 5</code> or <code>0..1 by 0.1</code>.
      </p>
      <div class="fields">
        ${settings.map(
          ({ name, type, value }) =>
            html`<span key=${name} title=${name}>${name}</span>
              <input
                key=${`vary.${name}`}
                class="code"
                name=${`vary.${name}`}
                aria-label=${`Values of ${name}`}
                placeholder=${toText(value, type)}
                autocomplete="off"
              />`,
        )}
      </div>
      <div class="row">
        ${labelled("Seeds", { ...whole, name: "seeds", defaultValue: 5, required: true })}
        ${labelled("Ticks", { ...whole, name: "ticks", defaultValue: 200, required: true })}
        ${labelled("Sample every", { ...whole, name: "every", placeholder: "the end" })}
      </div>
      ${labelled("End a run early when", { name: "until", class: "code", placeholder: "an expression" })}
      ${note}
      <div class="row">
        <button class="primary" disabled=${!origin || action.busy}>Start the sweep</button>
      </div>
      ${refusal(action.problem)}
    </form>
  </section>`;
}
