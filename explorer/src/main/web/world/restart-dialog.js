import { get, route, send, sendBody } from "../api/client.js";
import { useAction } from "../ui/hooks.js";
import { html, submitted } from "../ui/html.js";
import { Dialog, labelled, refusal } from "../ui/parts.js";
import { useOrigin } from "./origin-note.js";
import { startingSpec } from "./origin.js";

/**
 * @param {{world: import("../api/types.js").World, onClose: () => void, onRestarted: () => void}} props
 */
export function RestartDialog({ world, onClose, onRestarted }) {
  const { origin, note } = useOrigin(world);
  const action = useAction();
  const onSubmit = submitted(({ seed, changes }) =>
    action.run(async () => {
      if (origin) {
        const { name, status } = world;
        const url = route(["worlds"], { name, seed, replace: true, paused: status !== "running" });
        await (changes
          ? send(
              "POST",
              url,
              await startingSpec(origin, await get(route(["worlds", name, "spec"]))),
            )
          : sendBody("POST", url, origin.text, "text/plain"));
        onRestarted();
        onClose();
      }
    }),
  );
  return html`<${Dialog} title=${`Restart ${world.name}`} onClose=${onClose}>
    <form class="stack" onSubmit=${onSubmit}>
      <p>It begins again at tick 0, and its history is dropped. One seed always gives one run.</p>
      ${labelled("Seed", { name: "seed", type: "number", defaultValue: world.seed, required: true, autofocus: true })}
      <label class="row">
        <input type="checkbox" name="changes" defaultChecked />Keep the present rules and settings
      </label>
      ${note} ${refusal(action.problem)}
      <div class="actions">
        <button class="primary" disabled=${!origin || action.busy}>Restart</button>
      </div>
    </form>
  <//>`;
}
