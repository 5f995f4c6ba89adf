import { useRef, useState } from "preact/hooks";
import { route, send } from "../api/client.js";
import { Problem } from "../api/problem.js";
import { counted, describe } from "../ui/format.js";
import { useAction } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { refusal } from "../ui/parts.js";
import { ValueEditor } from "../ui/value-editor.js";
import { withPart, zeroOf } from "../ui/values.js";

/** @import { Rule, Value } from "../api/types.js" */

const LISTED_EVENTS = 3;

/** @param {{matched: number, skipped: number, emitted: {event: string, data: Value}[]}} run */
const summary = ({ matched, skipped, emitted }) =>
  [
    counted(matched, "match", "matches"),
    skipped > 0 && `${skipped} skipped`,
    ...emitted.slice(0, LISTED_EVENTS).map(({ event, data }) => `${event} ${describe(data)}`),
    emitted.length > LISTED_EVENTS && counted(emitted.length - LISTED_EVENTS, "more event"),
  ]
    .filter(Boolean)
    .join(", ");

/** A rule that takes arguments, as a button. @param {import("../world/world-page.js").Context & {rule: Rule}} props */
export function RuleButton({ world, options, at, rule: { name, args = {}, with: filter } }) {
  const [values, setValues] = useState(zeroOf(args));
  // A click may come before the render that follows the last field's commit.
  const latest = useRef(values);
  const unsettled = useRef(/** @type {Set<string>} */ (new Set())).current;
  const [outcome, setOutcome] = useState("");
  const action = useAction();
  const needs = [filter ?? []].flat();
  const self = needs.length > 0 ? options.entity : undefined;
  const call = () =>
    action.run(async () => {
      setOutcome("");
      if (unsettled.size > 0) {
        throw Problem.mistake(`It did not run. Correct ${[...unsettled].join(" and ")} first.`);
      }
      const url = route(["worlds", world.name, "rules", name, "run"], { self });
      setOutcome(summary(await send("POST", url, latest.current)));
    });
  /** @param {string[]} path @param {Value} part */
  const write = (path, part) => setValues((latest.current = withPart(latest.current, path, part)));
  const whom = self ? ` on #${self}` : needs.length > 0 && ` on all with ${needs.join(", ")}`;
  return html`<div class="call">
    <${ValueEditor}
      name=${name}
      type=${args}
      value=${values}
      write=${write}
      unsettled=${unsettled}
    />
    <div class="row wrap">
      <button disabled=${at !== undefined} onClick=${call}>${name}${whom}</button>
      <span class="muted" role="status">${outcome}</span>
    </div>
    ${refusal(action.problem)}
  </div>`;
}
