import { useRef, useState } from "preact/hooks";
import { get, route, send } from "../api/client.js";
import { sizeClass, viewOf } from "../stage/plan.js";
import { VIEW_KEYS } from "../stage/stage.js";
import { setOptions } from "../ui/address.js";
import { counted } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { heading, refusal } from "../ui/parts.js";
import { LiveField, ValueEditor } from "../ui/value-editor.js";
import { inferType, resourceType, withPart, zeroOf } from "../ui/values.js";
import { writtenResources } from "../world/origin.js";
import { Slider } from "./slider.js";

/** @import { Rule, Type, Value } from "../api/types.js" */
/** @import { Context } from "../world/world-page.js" */

/** @param {Context} context */
export function ControlsPanel(context) {
  const { world, definitions } = context;
  const { spec } = definitions;
  const { data } = usePoll(() => get(route(["worlds", world.name, "resources"])), [], 400);
  const written = writtenResources(spec);
  /** @type {[string, Value][]} */
  const resources = Object.entries(data?.resources ?? {});
  const callable = spec.rules?.filter((rule) => rule.args) ?? [];
  /** @param {[string, Value]} resource */
  const control = ([name, value]) =>
    html`<${Resource}
      key=${name}
      url=${route(["worlds", world.name, "resources", name])}
      name=${name}
      type=${spec.resources?.[name] === undefined ? inferType(value) : resourceType(spec.resources[name])}
      value=${value}
      slides=${!written.has(name)}
    />`;
  return html`
    ${world.description && html`<p class="about">${world.description}</p>`}
    <section aria-label="Resources">
      ${heading("Resources")} ${resources.filter(([name]) => !written.has(name)).map(control)}
      ${resources.filter(([name]) => written.has(name)).map(control)}
      ${
        data &&
        resources.length === 0 &&
        html`<p class="muted">This world has none. Each resource of a spec gets a control here.</p>`
      }
    </section>
    ${
      callable.length > 0 &&
      html`<section aria-label="Actions">
        ${heading("Actions")}
        ${callable.map((rule) => html`<${Call} key=${JSON.stringify([rule.name, rule.args])} rule=${rule} ...${context} />`)}
      </section>`
    }
    <${ViewSettings} ...${context} />
  `;
}

/** @param {{url: string, name: string, type: Type, value: Value, slides: boolean}} props */
function Resource({ url, name, type, value, slides }) {
  const action = useAction();
  /** @param {string[]} path @param {Value} part */
  const write = async (path, part) =>
    send("PUT", url, path.length === 0 ? part : withPart(await get(url), path, part));
  return html`<div class=${typeof type === "object" ? "resource whole" : "resource"}>
    <span title=${name}>${name}</span>
    <${ValueEditor} name=${name} type=${type} value=${value} write=${write} />
    ${
      slides &&
      typeof value === "number" &&
      (type === "int" || type === "float") &&
      html`<${Slider}
        label=${`${name} slider`}
        value=${value}
        whole=${type === "int"}
        write=${(/** @type {number} */ next) => action.run(() => write([], next))}
      />`
    }
    ${refusal(action.problem)}
  </div>`;
}

/** A rule that takes arguments, as a button. @param {Context & {rule: Rule}} props */
function Call({ world, options, rule: { name, args = {}, with: filter } }) {
  const [values, setValues] = useState(zeroOf(args));
  // A click may come before the render that follows the last field's commit.
  const latest = useRef(values);
  const [outcome, setOutcome] = useState("");
  const action = useAction();
  const self = [filter ?? []].flat().length > 0 ? options.entity : undefined;
  const call = () =>
    action.run(async () => {
      setOutcome("");
      const url = route(["worlds", world.name, "rules", name, "run"], { self });
      const { matched, skipped } = await send("POST", url, latest.current);
      setOutcome(`${counted(matched, "match", "matches")}${skipped ? `, ${skipped} skipped` : ""}`);
    });
  /** @param {string[]} path @param {Value} part */
  const write = (path, part) => setValues((latest.current = withPart(latest.current, path, part)));
  return html`<div class="call">
    <${ValueEditor} name=${name} type=${args} value=${values} write=${write} />
    <div class="row">
      <button onClick=${call}>${name}${self && ` on #${self}`}</button>
      <span class="muted" role="status">${outcome}</span>
    </div>
    ${refusal(action.problem)}
  </div>`;
}

/** @param {Context} props */
function ViewSettings({ world, definitions, options }) {
  const view = viewOf(definitions, sizeClass(world.entityCount));
  return html`<section aria-label="Drawing">
    ${heading("Drawing")}
    <div class="fields">
      ${VIEW_KEYS.map(
        (key) =>
          html`<span>${key}</span>
            <${LiveField}
              label=${`Drawing ${key}`}
              text=${options[key] ?? `${view[key] ?? ""}`}
              placeholder="an expression"
              commit=${async (/** @type {string} */ text) => {
                setOptions({ [key]: text.trim() === `${view[key]}` ? null : text.trim() });
                return true;
              }}
            />`,
      )}
    </div>
    <p class="muted small">
      These change only this page and its address. Empty one to get the spec's back.
    </p>
  </section>`;
}
