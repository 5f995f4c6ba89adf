import { get, getText, route, sendBody } from "../api/client.js";
import { go, link } from "../ui/address.js";
import { freeName } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html, submitted } from "../ui/html.js";
import { Dialog, labelled, refusal } from "../ui/parts.js";
import { STARTER } from "./starter.js";

/** Makes a world from the starter or from an example, and opens its model.
 * @param {{example?: string, onClose: () => void}} props */
export function NewWorldDialog({ example, onClose }) {
  const worlds = usePoll(() => get(route(["worlds"])), [], 5000).data?.worlds;
  const suggestion = freeName(example ? `my-${example}` : "my-world", worlds ?? []);
  const action = useAction();
  const onSubmit = submitted((fields) =>
    action.run(async () => {
      const name = fields.name.trim() || suggestion;
      const text = example ? await getText(route(["examples", example])) : STARTER;
      const renamed = text.replace(
        /^name: .*$/m,
        () => `name: ${/^[a-z][\w-]*$/i.test(name) ? name : JSON.stringify(name)}`,
      );
      await sendBody("POST", route(["worlds"], { name }), renamed, "application/yaml");
      go(link("worlds", name, { panel: "model" }));
    }),
  );
  return html`<${Dialog}
    title=${example ? `Edit a copy of ${example}` : "New world"}
    onClose=${onClose}
  >
    <form class="stack" onSubmit=${onSubmit}>
      ${!example && html`<p>It begins with a small working model, which you can change as it runs.</p>`}
      ${labelled("Name", { name: "name", placeholder: suggestion, autofocus: true })}
      ${refusal(action.problem)}
      <div class="actions">
        <button class="primary" disabled=${action.busy || !worlds}>Create</button>
      </div>
    </form>
  <//>`;
}
