import { useState } from "preact/hooks";
import { getExact, route, send } from "../api/client.js";
import { FieldHistory } from "../past/field-history.js";
import { setOptions } from "../ui/address.js";
import { DeleteButton } from "../ui/confirm.js";
import { count } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { Picker, refusal } from "../ui/parts.js";
import { ValueEditor } from "../ui/value-editor.js";
import { inferType, withPart, zeroOf } from "../ui/values.js";

/** @import { Entity, Value } from "../api/types.js" */

const READ_ONLY = ["inactive", "worldTransform", "relation", "_prefab"];

/** The selected entity, live and editable. @param {import("../world/world-page.js").Context} context */
export function Inspector(context) {
  const { world, definitions, options, at } = context;
  const path = ["worlds", world.name, "entities", options.entity ?? ""];
  const { data, problem } = usePoll(() => getExact(route(path, { tick: at })), [], 200, at);
  /** @type {Entity | undefined} */
  const entity = data?.components && data;
  const components = entity?.components ?? {};
  const action = useAction();
  /** A removed component keeps its row, so that no other slides under the pointer. */
  const [removed, setRemoved] = useState(/** @type {Record<string, Value>} */ ({}));
  /** A component that has no zero is added once it has been given a value. */
  const [adding, setAdding] = useState(/** @type {string | null} */ (null));
  const present = at === undefined;
  const following = options.follow === "on";
  const close = () => setOptions({ entity: null });

  /** @param {string} name @param {Value} value */
  async function patch(name, value) {
    await send("PATCH", route(path), { components: { [name]: value } });
    const kept = value === null ? [[name, components[name]]] : [];
    setRemoved((before) =>
      Object.fromEntries([...Object.entries(before).filter(([other]) => other !== name), ...kept]),
    );
  }

  /** @param {string} name */
  function row(name) {
    const [isThere, value] = [Object.hasOwn(components, name), components[name] ?? null];
    if (!isThere && name !== adding) {
      return html`<div class="component" key=${name}>
        <div class="row">
          <h3>${name}</h3>
          <span class="muted"
            >removed.
            <button
              class="link"
              aria-label=${`Put back ${name}`}
              onClick=${() => action.run(() => patch(name, removed[name]))}
            >
              Put back
            </button></span
          >
        </div>
      </div>`;
    }
    const writable = present && !READ_ONLY.includes(name);
    const type = definitions.components[name] ?? inferType(value);
    /** @param {string[]} place @param {Value} part */
    const write = (place, part) => patch(name, withPart(undefined, place, part));
    const remove = () => {
      setAdding(null);
      return isThere && action.run(() => patch(name, null));
    };
    const traced = options.past === name;
    return html`<div class="component" key=${name}>
      <div class="row">
        <h3>${name}</h3>
        <span class="muted"
          >${typeof type === "string" && type}${READ_ONLY.includes(name) && " read-only"}${!isThere && ", needs a value"}</span
        >
        ${typeof world.keptFrom === "number" && iconButton("history", `Show the past of ${name}`, () => setOptions({ past: traced ? null : name }), { "aria-pressed": traced })}
        ${writable && iconButton("close", `Remove ${name}`, remove)}
      </div>
      <${ValueEditor}
        name=${name}
        type=${type}
        value=${value}
        write=${writable ? write : undefined}
      />
      ${traced && html`<${FieldHistory} ...${context} name=${name} />`}
    </div>`;
  }

  /** @param {string} name */
  function add(name) {
    const type = definitions.components[name];
    // The service fills in a struct's fields: a transform's scale is then 1, not 0.
    const zero = typeof type === "object" ? {} : zeroOf(type);
    return zero === null ? setAdding(name) : action.run(() => patch(name, zero));
  }
  const title = (typeof components.name === "string" && components.name) || entity?.key;
  const shown = new Set([
    ...Object.keys(components),
    ...(present ? [...Object.keys(removed), ...(adding ? [adding] : [])] : []),
  ]);
  const absent = Object.keys(definitions.components).filter(
    (name) => !Object.hasOwn(components, name) && !READ_ONLY.includes(name),
  );
  return html`<section class="inspector" aria-label="Inspector">
    <div class="heading">
      <h2 title=${title}>
        ${title} <span class=${title ? "muted" : ""}>${`#${entity?.id ?? options.entity}`}</span>
      </h2>
      ${entity && iconButton("target", "Follow it in the view", () => setOptions({ follow: following ? null : "on" }), { "aria-pressed": following })}
      ${entity && present && html`<${DeleteButton} verb="Despawn" subject=${`#${entity.id}`} warning="Its children, its linked members and its relations go with it." perform=${() => send("DELETE", route(path)).then(close)} />`}
      ${iconButton("close", "Close the inspector", close)}
    </div>
    <div class="scroll">
      ${
        problem?.status === 404
          ? html`<p class="muted">
              ${present ? "This entity is gone." : `It was not there at tick ${count(at)}.`}
            </p>`
          : refusal(action.problem ?? problem)
      }
      ${
        entity &&
        html`${entity.key && entity.key !== title && html`<p class="muted">key ${entity.key}</p>`}
        ${[...shown].sort((a, b) => a.localeCompare(b)).map(row)}
        ${present && html`<${Picker} label="Add a component" choices=${absent} choose=${add} />`}`
      }
    </div>
  </section>`;
}
