import { getExact, route, send } from "../api/client.js";
import { sizeClass, viewOf } from "../stage/plan.js";
import { VIEW_KEYS } from "../stage/stage.js";
import { setOptions } from "../ui/address.js";

import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { heading, refusal } from "../ui/parts.js";
import { LiveField, ValueEditor } from "../ui/value-editor.js";
import { inferType, isNumber, resourceType, withPart } from "../ui/values.js";
import { stateResources } from "../world/origin.js";
import { RuleButton } from "./rule-button.js";
import { Slider } from "./slider.js";

/** @import { Range, Type, Value } from "../api/types.js" */
/** @import { Context } from "../world/world-page.js" */

/** @param {Context} context */
export function ControlsPanel(context) {
  const { world, definitions, at } = context;
  const { spec } = definitions;
  const { data } = usePoll(
    () => getExact(route(["worlds", world.name, "resources"], { tick: at })),
    [],
    400,
    at,
  );
  const written = stateResources(spec);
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
      range=${spec.view?.sliders?.[name]}
      slides=${!written.has(name)}
      past=${at !== undefined}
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
        ${callable.map((rule) => html`<${RuleButton} key=${JSON.stringify([rule.name, rule.args])} rule=${rule} ...${context} />`)}
      </section>`
    }
    <${ViewSettings} ...${context} />
  `;
}

/** @param {{url: string, name: string, type: Type, value: Value, range?: Range, slides: boolean, past: boolean}} props */
function Resource({ url, name, type, value, range, slides, past }) {
  const action = useAction();
  /** @param {string[]} path @param {Value} part */
  const write = async (path, part) =>
    send("PUT", url, path.length === 0 ? part : withPart(await getExact(url), path, part));
  return html`<div class=${typeof type === "object" ? "resource whole" : "resource"}>
    <span title=${name}>${name}</span>
    <${ValueEditor} name=${name} type=${type} value=${value} write=${past ? undefined : write} /> ${
      (slides || range) &&
      isNumber(value) &&
      (type === "int" || type === "float") &&
      html`<${Slider}
        label=${`${name} slider`}
        value=${Number(`${value}`)}
        given=${range}
        disabled=${past}
        whole=${type === "int"}
        write=${(/** @type {number} */ next) => action.run(() => write([], next))}
      />`
    }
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
