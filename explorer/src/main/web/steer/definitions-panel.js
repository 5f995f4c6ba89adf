import { lazy } from "../editor/lazy.js";
import { setOptions } from "../ui/address.js";
import { html } from "../ui/html.js";
import { Choice } from "../ui/parts.js";
import { definitionsIn, KINDS } from "./definitions.js";

const Editor = lazy(async () => (await import("../editor/definition-editor.js")).DefinitionEditor);

/** Rules, and the other definitions, as text. @param {import("../world/world-page.js").Context} props */
export function DefinitionsPanel({ world, definitions, options }) {
  const [wantedKind, wantedName] = options.edit?.split("/") ?? [];
  const kind = KINDS.includes(wantedKind) ? wantedKind : "rules";
  const names = [...definitionsIn(definitions.spec, kind).keys()];
  const name = wantedName ?? names[0] ?? "";
  /** @param {string} other @param {string} text */
  const chip = (other, text) =>
    html`<button
      class="chip"
      aria-pressed=${other === name}
      onClick=${() => setOptions({ edit: `${kind}/${other}` })}
    >
      ${text}
    </button>`;
  return html`<div class="definitions">
    <div class="row wrap">
      <${Choice}
        label="Kind of definition"
        value=${kind}
        choices=${KINDS.map((each) => [each, each[0].toUpperCase() + each.slice(1)])}
        choose=${(/** @type {string} */ edit) => setOptions({ edit })}
      />
      ${names.map((other) => chip(other, other))} ${chip("", "+ New")}
    </div>
    <${Editor}
      key=${`${kind}/${name}`}
      world=${world.name}
      definitions=${definitions}
      kind=${kind}
      name=${name}
    />
  </div>`;
}
