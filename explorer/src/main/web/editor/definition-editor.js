import { useMemo, useState } from "preact/hooks";
import { getExact, route, send, sendBody } from "../api/client.js";
import { Problem } from "../api/problem.js";
import { definitionsIn, templateOf } from "../steer/definitions.js";
import { setOptions } from "../ui/address.js";
import { DeleteButton } from "../ui/confirm.js";
import { counted } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { labelled, refusal } from "../ui/parts.js";
import { useDraft } from "./drafts.js";
import { TextEditor } from "./text-editor.js";
import { parseWarning, toYaml } from "./yaml-text.js";

/** @typedef {{world: string, definitions: import("../api/types.js").Definitions, kind: string, name: string}} Props a new one has no name */

/** A definition as the service has it now, or null. @param {string} world @param {string} kind @param {string} name */
async function loadText(world, kind, name) {
  const all = definitionsIn(await getExact(route(["worlds", world, "spec"])), kind);
  return all.has(name) ? toYaml(all.get(name)) : null;
}

/** @param {Props} props */
export function DefinitionEditor(props) {
  const { world, kind, name } = props;
  const { data, problem } = usePoll(
    async () => (name ? loadText(world, kind, name) : null),
    [],
    1500,
  );
  return data === undefined ? refusal(problem) : html`<${Editing} ...${props} stored=${data} />`;
}

/** @param {Props & {stored: string | null}} props */
function Editing({ world, definitions, kind, name, stored }) {
  const noun = kind.slice(0, -1);
  const template = useMemo(() => templateOf(kind, definitions), []);
  const draft = useDraft([world, kind, name].join("/"), stored ?? template);
  const [newName, setNewName] = useState("");
  const [outcome, setOutcome] = useState({
    text: "",
    words: "",
    warnings: /** @type {string[]} */ ([]),
  });
  const action = useAction();

  /** @param {(text: string) => Promise<{words: string, warnings?: string[]}>} submit */
  const attempt = (submit) =>
    action.run(async () => {
      const text = draft.current();
      setOutcome({ text, words: "", warnings: [] });
      const { words, warnings = [] } = await submit(text);
      setOutcome({ text, words, warnings });
    });
  const apply = () =>
    attempt(async (text) => {
      const target = name || newName.trim();
      const now = await loadText(world, kind, target);
      if (!name && (!/^\w/.test(target) || now !== null)) {
        throw Problem.mistake(`Give the new ${noun} a name that no other has.`);
      }
      draft.checkAgainst(now ?? template);
      const reply = await sendBody(
        "PUT",
        route(["worlds", world, kind, target]),
        text,
        "application/yaml",
      );
      draft.noteApplied(
        text,
        (await loadText(world, kind, target)) ?? text,
        [world, kind, target].join("/"),
      );
      setOptions({ edit: `${kind}/${target}` });
      return { words: "Applied", warnings: kind === "rules" ? reply.warnings : [] };
    });
  const runOnce = () =>
    attempt(async (text) => {
      const run = await sendBody("POST", route(["worlds", world, "run"]), text, "application/yaml");
      return {
        words: `Ran once: ${counted(run.matched, "match", "matches")}, ${run.skipped} skipped`,
      };
    });
  async function remove() {
    await send("DELETE", route(["worlds", world, kind, name]));
    draft.drop();
    setOptions({ edit: kind });
  }

  const recent = outcome.text === draft.text;
  const verdict = useMemo(() => {
    const warnings = outcome.warnings.map((warning) => ({
      ...parseWarning(warning),
      warning: true,
    }));
    return recent
      ? { text: outcome.text, faults: action.problem ? [action.problem] : warnings }
      : undefined;
  }, [outcome, action.problem, recent]);
  const words =
    (recent && outcome.words) || (draft.changed ? "Not applied yet" : draft.applied && "Applied");
  return html`
    ${
      !name &&
      labelled(`Name of the new ${noun}`, {
        value: newName,
        onInput: (/** @type {import("../ui/html.js").InputChange} */ event) =>
          setNewName(event.currentTarget.value),
      })
    }
    <${TextEditor}
      label=${`The ${noun} as YAML`}
      draft=${draft}
      definitions=${definitions}
      base=${[kind, kind === "rules" ? 0 : "new"]}
      verdict=${verdict}
      apply=${apply}
    />
    <div class="row wrap">
      <button class="primary" title="Ctrl+Enter" disabled=${action.busy} onClick=${apply}>
        Apply
      </button>
      ${kind === "rules" && html`<button disabled=${action.busy} onClick=${runOnce}>Run once</button>`}
      <button disabled=${!draft.changed} onClick=${draft.drop}>Revert</button>
      <span class="muted" role="status">${words}</span>
      <span class="end" />
      ${stored !== null && html`<${DeleteButton} verb="Delete" subject=${`the ${noun} ${name}`} warning="The running world will go on without it." perform=${remove} />`}
    </div>
  `;
}
