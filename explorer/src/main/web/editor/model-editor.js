import { useEffect, useState } from "preact/hooks";
import { dryRun, getText, route, saveFile, sendBody } from "../api/client.js";
import { Problem } from "../api/problem.js";
import { definitionsIn, KINDS } from "../steer/definitions.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { icon } from "../ui/icons.js";
import { cautions, refusal } from "../ui/parts.js";
import { readOrigin } from "../world/origin.js";
import { RestartDialog } from "../world/restart-dialog.js";
import { useDraft } from "./drafts.js";
import { TextEditor } from "./text-editor.js";
import { parseWarning, skim } from "./yaml-text.js";

/** @import { Context } from "../world/world-page.js" */
/** @typedef {{text: string, faults: import("./text-editor.js").Fault[], changedElsewhere?: string[]}} Verdict */

const TYPING_MILLIS = 400;
const YAML = "application/yaml";

/** A world's origin, or its definitions if it has none. @param {string} world */
async function loadText(world) {
  const origin = await readOrigin(world);
  const text = origin ?? (await getText(route(["worlds", world, "spec"], { format: "yaml" })));
  return { text: text.replace(/\r\n?/g, "\n"), isOrigin: origin !== null };
}

/** The whole spec of a world, as text. @param {Context} context */
export function ModelEditor(context) {
  const { data, problem } = usePoll(() => loadText(context.world.name), [], 5000);
  return data ? html`<${Editing} ...${context} stored=${data} />` : refusal(problem);
}

/** What the service finds in a text, shortly after the last key.
 * @param {Context} context @param {string} text */
function useVerdict({ world, definitions: { spec } }, text) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_MILLIS);
    return () => clearTimeout(timer);
  }, [text]);
  // A check builds the world, so it is repeated only when the text or the world's behaviour has changed.
  const subject = JSON.stringify([settled, { ...spec, resources: null }]);
  const [known] = useState(/** @type {{subject?: string, verdict?: Verdict}} */ ({}));
  async function check() {
    if (known.subject !== subject) {
      Object.assign(known, { verdict: await judge(world.name, settled), subject });
    }
    return known.verdict;
  }
  return usePoll(check, [], 60_000, subject).data;
}

/** @param {string} world @param {string} text @returns {Promise<Verdict>} */
async function judge(world, text) {
  try {
    /** @type {{warnings: string[], changedElsewhere: string[]}} */
    const { warnings, changedElsewhere } = await dryRun(
      "PUT",
      route(["worlds", world, "origin"], { apply: true }),
      text,
      YAML,
    );
    return {
      text,
      faults: warnings.map((warning) => ({ ...parseWarning(warning), warning: true })),
      changedElsewhere,
    };
  } catch (problem) {
    if (problem instanceof Problem && !problem.passing) {
      return { text, faults: problem.status === 403 ? [] : [problem] };
    }
    throw problem;
  }
}

/** What the running world has and a restart from this text would lack. @param {string} text @param {Context} context */
function lossesOf(text, { world, definitions: { spec } }) {
  const next = skim(text);
  const names = KINDS.filter((kind) => kind !== "components" && kind !== "resources").flatMap(
    (kind) => {
      const kept = definitionsIn(next, kind);
      return [...definitionsIn(spec, kind).keys()]
        .filter((name) => !kept.has(name))
        .map((name) => `the ${kind.slice(0, -1)} ${name}`);
    },
  );
  const empty =
    world.entityCount > 0 && [next.entities ?? [], next.setup ?? []].flat().length === 0;
  return [
    ...(empty ? ["The text has no entities, so the world will be empty."] : []),
    ...(names.length > 0 ? [`The text lacks ${names.join(", ")}.`] : []),
  ];
}

/** @param {Context & {stored: {text: string, isOrigin: boolean}}} props */
function Editing({ stored, ...context }) {
  const { name } = context.world;
  const draft = useDraft(`${name}/origin`, stored.text);
  const checked = useVerdict(context, draft.text);
  const elsewhere = checked?.changedElsewhere?.join(", ");
  const [outcome, setOutcome] = useState(/** @type {(Verdict & {words: string}) | null} */ (null));
  const [restarting, setRestarting] = useState(false);
  const action = useAction();

  const apply = () =>
    action.run(async () => {
      const text = draft.current();
      try {
        const now = await loadText(name);
        if (now.isOrigin) {
          draft.checkAgainst(now.text);
        }
        const url = route(["worlds", name, "origin"], { apply: true });
        const { needsRestart } = await sendBody("PUT", url, text, YAML);
        draft.noteApplied(text, text);
        const rest =
          needsRestart.length > 0
            ? `. Restart to see the change to ${needsRestart.join(", ")}`
            : "";
        setOutcome({ text, faults: [], words: `Applied${rest}` });
      } catch (problem) {
        if (problem instanceof Problem) {
          setOutcome({
            text,
            faults: [problem],
            words: problem.status === 409 ? "Not applied. Restart may take it" : "Not applied",
          });
        }
        throw problem;
      }
    });
  function restarted() {
    draft.noteApplied(draft.text, draft.text);
    setOutcome(null);
  }
  const recent = outcome?.text === draft.text ? outcome : null;
  const refused = action.problem && recent?.faults.length ? recent : null;
  const save = () => saveFile(new Blob([draft.current()], { type: YAML }), `${name}.yaml`);
  return html`<div class="definitions">
    ${cautions(stored.isOrigin ? [] : ["This world has no origin, so these are only its definitions. Add the entities that it should begin with, and apply the text."])}
    ${cautions(elsewhere ? [`The running world differs from this text in ${elsewhere}, changed outside this panel. Apply keeps such changes. Restart and Download use only the text.`] : [])}
    <${TextEditor}
      label="The model as YAML"
      draft=${draft}
      definitions=${context.definitions}
      base=${[]}
      verdict=${refused ?? checked}
      apply=${apply}
    />
    <div class="row wrap">
      <button
        class="primary"
        title="Puts your changes into the running world. Ctrl+Enter"
        disabled=${action.busy}
        onClick=${apply}
      >
        Apply
      </button>
      <button title="Begins again from this text" onClick=${() => setRestarting(true)}>
        ${icon("restart")} Restart…
      </button>
      <button onClick=${save}>${icon("download")} Download</button>
      <button disabled=${!draft.changed} onClick=${draft.drop}>Revert</button>
      <span class="muted" role="status"
        >${recent?.words ?? (draft.changed && "Not applied yet")}</span
      >
    </div>
    ${restarting && html`<${RestartDialog} ...${context} from=${{ text: draft.text, losses: [...lossesOf(draft.text, context), ...(elsewhere ? [`It also drops the changes that were made outside this panel: ${elsewhere}.`] : [])], done: restarted }} onClose=${() => setRestarting(false)} />`}
  </div>`;
}
