import { useState } from "preact/hooks";
import { useAction } from "./hooks.js";
import { html } from "./html.js";
import { iconButton } from "./icons.js";
import { Dialog, refusal } from "./parts.js";

/**
 * A button for what cannot be undone.
 *
 * @param {{verb: string, subject: string, warning: string, perform: () => Promise<unknown>}} props
 */
export function DeleteButton({ verb, subject, warning, perform }) {
  const [asking, setAsking] = useState(false);
  const action = useAction();
  function close() {
    setAsking(false);
    action.clear();
  }
  const confirm = async () => (await action.run(perform)) && close();
  return html`
    ${iconButton("trash", `${verb} ${subject}`, () => setAsking(true))}
    ${
      asking &&
      html`<${Dialog} title=${`${verb} ${subject}?`} onClose=${close}>
        <p>${warning}</p>
        ${refusal(action.problem)}
        <div class="actions">
          <button onClick=${close}>Cancel</button>
          <button class="danger" disabled=${action.busy} onClick=${confirm}>${verb}</button>
        </div>
      <//>`
    }
  `;
}
