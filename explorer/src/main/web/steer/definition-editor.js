import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, route, send, sendBody } from "../api/client.js";
import { Problem } from "../api/problem.js";
import { setOptions } from "../ui/address.js";
import { DeleteButton } from "../ui/confirm.js";
import { counted } from "../ui/format.js";
import { useAction, useLatest } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { labelled, refusal } from "../ui/parts.js";
import { CodeEditor } from "./code-editor.js";
import { definitionsIn } from "./definitions.js";
import { placeOf, toYaml } from "./yaml-text.js";

/** @type {Record<string, string>} */
const TEMPLATES = {
  rules:
    "with: [position]\nwhere: chance(0.1)\ndo:\n  - set:\n      position: position + vec2(1, 0)\n",
  probes: "entities(position).size()\n",
  resources: "type: float\nvalue: 0.5\n",
  groups: "with: [position]\nwhere: position.x > 0\n",
  functions: "args: {x: float}\nvalue: x * x\n",
  invariants: "tick >= 0\n",
  prefabs: "components:\n  position: [0, 0]\n",
  components: "current: float\nmax: float\n",
};

/**
 * What was typed, by world, kind and name. It outlives a visit to another rule or panel. Once applied
 * it keeps its layout and comments, for as long as the service's form is one of those in `applied`.
 *
 * @type {Map<string, {text: string, applied?: string[]}>}
 */
const drafts = new Map();

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some(({ applied }) => !applied)) {
    event.preventDefault();
  }
});

/** @param {{world: string, kind: string, name: string, all: Map<string, unknown>}} props a new one has no name */
export function DefinitionEditor({ world, kind, name, all }) {
  const noun = kind.slice(0, -1);
  const id = [world, kind, name].join("/");
  const stored = all.has(name) ? toYaml(all.get(name)) : TEMPLATES[kind];
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const editor = useRef(/** @type {CodeEditor | null} */ (null));
  const [newName, setNewName] = useState("");
  const [outcome, setOutcome] = useState(drafts.get(id)?.applied ? "Applied" : "");
  const [, refresh] = useState({});
  const action = useAction();
  const forms = drafts.get(id)?.applied;
  if (forms?.includes(stored)) {
    forms.splice(0, forms.indexOf(stored));
  } else if (forms) {
    drafts.delete(id);
  }
  const draft = drafts.get(id);
  const text = draft?.text ?? stored;

  /** @param {(text: string) => Promise<string>} submit gives the words for its outcome */
  const attempt = (submit) =>
    action.run(async () => {
      const sent = editor.current?.text() ?? text;
      setOutcome("");
      try {
        setOutcome(await submit(sent));
      } catch (problem) {
        if (problem instanceof Problem && editor.current?.text() === sent) {
          editor.current.mark(placeOf(problem, sent), problem.message);
        }
        throw problem;
      }
    });
  const apply = () =>
    attempt(async (sent) => {
      const target = name || newName.trim();
      if (!name && (!/^\w/.test(target) || all.has(target))) {
        throw new Problem(400, { detail: `Give the new ${noun} a name that no other has.` });
      }
      await sendBody("PUT", route(["worlds", world, kind, target]), sent, "application/yaml");
      const form = toYaml(
        definitionsIn(await get(route(["worlds", world, "spec"])), kind).get(target),
      );
      if (editor.current?.text() === sent) {
        drafts.delete(id);
        drafts.set([world, kind, target].join("/"), { text: sent, applied: [stored, form] });
      }
      setOptions({ edit: `${kind}/${target}` });
      return "Applied";
    });
  const runOnce = () =>
    attempt(async (sent) => {
      const run = await sendBody("POST", route(["worlds", world, "run"]), sent, "application/yaml");
      return `Ran once: ${counted(run.matched, "match", "matches")}, ${run.skipped} skipped`;
    });
  function revert() {
    drafts.delete(id);
    action.clear();
  }
  const handlers = useLatest({
    apply,
    edited(/** @type {string} */ typed) {
      if (typed === stored) {
        drafts.delete(id);
      } else {
        drafts.set(id, { text: typed });
      }
      setOutcome("");
      refresh({});
    },
  });

  useLayoutEffect(() => {
    const made = new CodeEditor(
      /** @type {HTMLElement} */ (host.current),
      `The ${noun} as YAML`,
      text,
      {
        apply: () => handlers.current.apply(),
        edited: (typed) => handlers.current.edited(typed),
      },
    );
    editor.current = made;
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => editor.current?.setText(text), [text]);

  const changed = Boolean(draft && !draft.applied);
  return html`
    ${
      !name &&
      labelled(`Name of the new ${noun}`, {
        value: newName,
        onInput: (/** @type {import("../ui/html.js").InputChange} */ event) =>
          setNewName(event.currentTarget.value),
      })
    }
    <div class="editor" ref=${host} />
    ${refusal(action.problem)}
    <div class="row wrap">
      <button class="primary" title="Ctrl+Enter" disabled=${action.busy} onClick=${apply}>
        Apply
      </button>
      ${kind === "rules" && html`<button disabled=${action.busy} onClick=${runOnce}>Run once</button>`}
      <button disabled=${!changed} onClick=${revert}>Revert</button>
      <span class="muted" role="status">${outcome || (changed && "Not applied yet")}</span>
      <span class="end" />
      ${
        all.has(name) &&
        html`<${DeleteButton}
          verb="Delete"
          subject=${`the ${noun} ${name}`}
          warning="The running world will go on without it."
          perform=${async () => {
            await send("DELETE", route(["worlds", world, kind, name]));
            drafts.delete(id);
            setOptions({ edit: kind });
          }}
        />`
      }
    </div>
  `;
}
