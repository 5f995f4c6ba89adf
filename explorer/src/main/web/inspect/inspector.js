import { get, route, send } from "../api/client.js";
import { setOptions } from "../ui/address.js";
import { DeleteButton } from "../ui/confirm.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { Choice, refusal } from "../ui/parts.js";
import { ValueEditor } from "../ui/value-editor.js";
import { inferType, withPart, zeroOf } from "../ui/values.js";

/** @import { Entity, Value } from "../api/types.js" */

const READ_ONLY = ["inactive", "worldTransform", "relation", "_prefab"];

/** The selected entity, live and editable. @param {import("../world/world-page.js").Context} props */
export function Inspector({ world, definitions, options }) {
  const url = route(["worlds", world.name, "entities", options.entity ?? ""]);
  const { data, problem } = usePoll(() => get(url), [url], 200);
  /** @type {Entity | undefined} */
  const entity = data?.components && data;
  const action = useAction();
  const following = options.follow === "on";
  const close = () => setOptions({ entity: null });
  /** @param {string} name @param {Value} value */
  const patch = (name, value) => send("PATCH", url, { components: { [name]: value } });

  /** @param {[string, Value]} component */
  function editor([name, value]) {
    const writable = !READ_ONLY.includes(name);
    const type = definitions.components[name] ?? inferType(value);
    /** @param {string[]} path @param {Value} part */
    const write = (path, part) => patch(name, withPart(undefined, path, part));
    return html`<div class="component" key=${name}>
      <div class="row">
        <h3>${name}</h3>
        <span class="muted">${typeof type === "string" && type}${!writable && " read-only"}</span>
        ${writable && iconButton("close", `Remove ${name}`, () => action.run(() => patch(name, null)))}
      </div>
      <${ValueEditor}
        name=${name}
        type=${type}
        value=${value}
        write=${writable ? write : undefined}
      />
    </div>`;
  }

  /** @param {string} name */
  function add(name) {
    const type = definitions.components[name];
    // The service fills in a struct's fields: a transform's scale is then 1, not 0.
    return action.run(() => patch(name, typeof type === "object" ? {} : zeroOf(type)));
  }
  const named = entity?.components.name;
  const title = (typeof named === "string" && named) || entity?.key;
  const absent = Object.keys(definitions.components).filter(
    (name) => !Object.hasOwn(entity?.components ?? {}, name) && !READ_ONLY.includes(name),
  );
  return html`<section class="inspector" aria-label="Inspector">
    <div class="heading">
      <h2 title=${title}>
        ${title} <span class=${title ? "muted" : ""}>#${entity?.id ?? options.entity}</span>
      </h2>
      ${
        entity &&
        html`${iconButton("target", "Follow it in the view", () => setOptions({ follow: following ? null : "on" }), { "aria-pressed": following })}
          <${DeleteButton}
            verb="Despawn"
            subject=${`#${entity.id}`}
            warning="Its children, its linked members and its relations go with it."
            perform=${() => send("DELETE", url).then(close)}
          />`
      }
      ${iconButton("close", "Close the inspector", close)}
    </div>
    <div class="scroll">
      ${
        problem?.status === 404
          ? html`<p class="muted">This entity is gone.</p>`
          : refusal(action.problem ?? problem)
      }
      ${
        entity &&
        html`${entity.key && entity.key !== title && html`<p class="muted">key ${entity.key}</p>`}
          ${Object.entries(entity.components).map(editor)}
          <${Choice}
            label="Add a component"
            value=""
            choices=${[["", "Add a component…"], ...absent]}
            choose=${add}
          />`
      }
    </div>
  </section>`;
}
