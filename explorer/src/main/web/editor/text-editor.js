import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { get } from "../api/client.js";
import { useLatest, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { CodeEditor } from "./code-editor.js";
import { complete } from "./completions.js";
import { placeOf } from "./yaml-text.js";

const SCHEMA = new URL("../../orrery/world.schema.json", import.meta.url).href;

/** @typedef {Parameters<typeof placeOf>[0] & {warning?: boolean, asked?: boolean}} Fault */

/**
 * The editor of a draft, with its faults marked in it and listed under it.
 *
 * @param {object} props
 * @param {string} props.label
 * @param {import("./drafts.js").Draft} props.draft
 * @param {import("../api/types.js").Definitions} props.definitions
 * @param {(string | number)[]} props.base the path in a spec at which the text belongs
 * @param {{text: string, faults: Fault[]} | undefined} props.verdict on this or an earlier text
 * @param {() => unknown} props.apply
 */
export function TextEditor(props) {
  const { label, draft, verdict } = props;
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const editor = useRef(/** @type {CodeEditor | null} */ (null));
  const schema = usePoll(() => get(SCHEMA), [], 3_600_000).data;
  const latest = useLatest({ ...props, schema });

  useLayoutEffect(() => {
    const made = new CodeEditor(/** @type {HTMLElement} */ (host.current), label, draft.text, {
      apply: () => latest.current.apply(),
      edited: (text) => latest.current.draft.edit(text),
      complete({ state, pos, explicit }) {
        const wanted = explicit || /[\w.]/.test(state.sliceDoc(pos - 1, pos));
        const found =
          wanted && latest.current.schema && complete(`${state.doc}`, pos, latest.current);
        return found ? { ...found, validFor: /^\w*$/ } : null;
      },
    });
    editor.current = made;
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => editor.current?.setText(draft.current()), [draft.text]);

  const placed = useMemo(
    () => verdict?.faults.map((fault) => ({ fault, place: placeOf(fault, verdict.text) })) ?? [],
    [verdict],
  );
  useLayoutEffect(() => {
    if (!verdict || verdict.text === editor.current?.text()) {
      editor.current?.mark(
        placed.flatMap(({ fault: { message, warning }, place }) =>
          place ? [{ ...place, message, severity: warning ? "warning" : "error" }] : [],
        ),
      );
      const refused = placed.find(({ fault }) => fault.asked)?.place;
      if (refused) {
        editor.current?.goTo(refused.to);
      }
    }
  }, [placed]);

  /** @param {(typeof placed)[number]} each */
  function listed({ fault, place }) {
    const line = verdict?.text.slice(0, place?.from).split("\n").length;
    const jump = () => editor.current?.goTo(Math.min(place?.from ?? 0, draft.text.length));
    return html`<p
      class=${fault.warning ? "refusal warning" : "refusal"}
      role=${fault.warning ? null : "alert"}
    >
      ${place && html`<button class="link" onClick=${jump}>Line ${line}</button>`}
      ${place ? fault.message.replace(/^At column \d+ of `[^`]*`: /, "") : fault.message}
    </p>`;
  }
  return html`
    <div class="editor" ref=${host} />
    ${placed.length > 0 && html`<div class="faults" tabindex="0">${placed.map(listed)}</div>`}
    ${
      draft.conflict &&
      html`<div class="refusal warning stack">
        <span>This has been changed elsewhere since you began to edit it.</span>
        <div class="row">
          <button onClick=${draft.drop}>Take that version</button>
          <button onClick=${draft.insist}>Keep mine</button>
        </div>
      </div>`
    }
  `;
}
