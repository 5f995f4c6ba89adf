import { useMemo, useState } from "preact/hooks";
import { get, route, send } from "../api/client.js";
import { toJson } from "../api/json.js";
import { Problem } from "../api/problem.js";
import { go, link } from "../ui/address.js";
import { count, counted, freeName } from "../ui/format.js";
import { useAction } from "../ui/hooks.js";
import { html, submitted } from "../ui/html.js";
import { heading, labelled, refusal } from "../ui/parts.js";
import { toText } from "../ui/values.js";
import { buttonSettings, stateResources } from "../world/origin.js";
import { designOf, settingsOf } from "./sweep-values.js";

const LISTED = 12;

/** @param {import("../api/types.js").Value[]} values */
export const listValues = (values) =>
  values.length <= LISTED
    ? values.map(toJson).join(", ")
    : `${values.slice(0, 3).map(toJson).join(", ")}, … ${toJson(values.at(-1))} (${count(values.length)} values)`;

/** @param {import("../world/world-page.js").Context} props */
export function SweepForm({ world, definitions: { spec }, at }) {
  const [fields, setFields] = useState(/** @type {Record<string, string>} */ ({ seeds: "5" }));
  const action = useAction();
  const state = stateResources(spec);
  const settings = settingsOf(spec).filter(({ path }) => !state.has(path.split(".")[0]));
  const { design, mistake } = useMemo(() => {
    try {
      return { design: designOf(settings, fields) };
    } catch (problem) {
      if (problem instanceof Problem) {
        return { mistake: problem };
      }
      throw problem;
    }
  }, [fields, settings.map(({ path }) => path).join()]);

  const onSubmit = submitted((given) =>
    action.run(async () => {
      const { vary, sample } = designOf(settings, given);
      const varied = Object.keys({ ...vary, ...sample?.ranges });
      const kept = given.present ? [] : await buttonSettings(world.name, spec);
      const { name } = await send("POST", route(["sweeps"]), {
        name:
          given.name.trim() ||
          freeName(`${world.name}-sweep`, (await get(route(["sweeps"]))).sweeps),
        from: {
          world: world.name,
          ...(given.present ? { tick: at } : { origin: true, definitions: "present" }),
        },
        set: Object.fromEntries(kept.filter(([resource]) => !varied.includes(resource))),
        vary,
        sample,
        seeds: Number(given.seeds),
        ticks: Number(given.ticks),
        until: given.until.trim() || undefined,
        sampleEvery: given.every ? Number(given.every) : undefined,
      });
      go(link("sweeps", name));
    }),
  );
  /** @param {import("../ui/html.js").EventOf<HTMLFormElement>} event */
  const onInput = ({ currentTarget }) =>
    setFields(
      /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(currentTarget))),
    );
  const whole = { type: "number", min: 1 };
  return html`<section aria-label="Sweep">
    ${heading("Sweep")}
    <form class="stack" onSubmit=${onSubmit} onInput=${onInput}>
      <p class="muted">
        One run for each seed and each mix of values, such as <code>1, 2, 5</code> or
        <code>0..1 by 0.1</code>.
      </p>
      <div class="fields">
        ${settings.map(
          ({ path, type, value }) =>
            html`<span key=${path} title=${path}>${path}</span>
              <input
                key=${`vary.${path}`}
                class="code"
                name=${`vary.${path}`}
                aria-label=${`Values of ${path}`}
                placeholder=${toText(value, type)}
                autocomplete="off"
              />
              ${fields[`vary.${path}`]?.includes("..") && design && html`<p class="values muted small">${design.vary[path] ? listValues(design.vary[path]) : "sampled"}</p>`}`,
        )}
      </div>
      <div class="row">
        ${labelled("Seeds", { ...whole, name: "seeds", defaultValue: 5, required: true })}
        ${labelled("Ticks", { ...whole, name: "ticks", defaultValue: 200, required: true })}
        ${labelled("Record every", { ...whole, name: "every", placeholder: "the end" })}
      </div>
      <div class="row">
        ${labelled("Name of the sweep", { name: "name", placeholder: `${world.name}-sweep` })}
        ${labelled("Points to sample", { ...whole, name: "points", placeholder: "every mix", title: "Spreads so many points evenly over the ranges that have no step" })}
      </div>
      ${labelled("End a run early when", { name: "until", class: "code", placeholder: "an expression" })}
      <label class="row"
        ><input type="checkbox" name="present" />Go on from
        ${at === undefined ? "the present" : `tick ${count(at)}`}, and not from tick 0</label
      >
      <div class="row">
        <button class="primary" disabled=${!design || action.busy}>Start the sweep</button>
        <b>${design && counted(design.runs, "run")}</b>
      </div>
      ${refusal(mistake ?? action.problem)}
    </form>
  </section>`;
}
