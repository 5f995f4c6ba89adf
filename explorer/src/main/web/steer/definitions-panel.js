import { useEffect, useState } from "preact/hooks";
import { setOptions } from "../ui/address.js";
import { html } from "../ui/html.js";
import { Choice, refusal } from "../ui/parts.js";
import { definitionsIn, KINDS } from "./definitions.js";

/** Rules, and the other definitions, as text. @param {import("../world/world-page.js").Context} props */
export function DefinitionsPanel({ world, definitions: { spec }, options }) {
  // The editor is most of the explorer's code, so it comes when it is first needed.
  const [loaded, setLoaded] = useState(/** @type {{Editor?: unknown, failed?: true}} */ ({}));
  useEffect(() => {
    import("./definition-editor.js").then(
      ({ DefinitionEditor }) => setLoaded({ Editor: DefinitionEditor }),
      () => setLoaded({ failed: true }),
    );
  }, []);

  const [wantedKind, wantedName] = options.edit?.split("/") ?? [];
  const kind = KINDS.includes(wantedKind) ? wantedKind : "rules";
  const all = definitionsIn(spec, kind);
  const name = wantedName ?? [...all.keys()][0] ?? "";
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
      ${[...all.keys()].map((other) => chip(other, other))} ${chip("", "+ New")}
    </div>
    ${!loaded.Editor && !loaded.failed && html`<p class="muted">Loading the editor…</p>`}
    ${loaded.failed && refusal({ message: "The editor did not load. Reload the page." })}
    ${
      loaded.Editor &&
      html`<${loaded.Editor}
        key=${`${kind}/${name}`}
        world=${world.name}
        kind=${kind}
        name=${name}
        all=${all}
      />`
    }
  </div>`;
}
