import { get, getText, route, send, sendBody } from "../api/client.js";
import { go, link } from "../ui/address.js";
import { freeName } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { heading, refusal } from "../ui/parts.js";

import { SETTINGS } from "./example-settings.js";
import { PICTURED } from "./pictures/index.js";

/** @import { Example, World } from "../api/types.js" */

/** Shows an example's world, and makes it first if it is not there.
 * @param {string} example @param {{play?: boolean}} wishes */
export async function openExample(example, { play = false } = {}) {
  /** @type {[{worlds: World[]}, {examples: Example[]}]} */
  const [{ worlds }, { examples }] = await Promise.all([
    get(route(["worlds"])),
    get(route(["examples"])),
  ]);
  const description = examples.find(({ name }) => name === example)?.description;
  // Somebody's own world may have the example's name.
  const name = freeName(
    example,
    worlds.filter((world) => world.description !== description),
  );
  const there = worlds.find((world) => world.name === name);
  if (!there) {
    const spec = await getText(route(["examples", example]));
    await sendBody(
      "POST",
      route(["worlds"], { name, ...SETTINGS.get(example) }),
      spec,
      "application/yaml",
    );
  } else if (play && there.status === "paused") {
    await send("POST", route(["worlds", name, "resume"]));
  }
  go(link("worlds", name));
}

/** @param {{copy: (example: string) => void}} props */
export function Gallery({ copy }) {
  /** @type {Example[]} */
  const examples = usePoll(() => get(route(["examples"])), [], 60_000).data?.examples ?? [];
  const action = useAction();
  return html`<section aria-label="Examples">
    ${heading("Examples")} ${refusal(action.problem)}
    <div class="gallery">
      ${examples.map(
        ({ name, description }) =>
          html`<div class="example">
            <button
              class="card"
              disabled=${action.busy}
              onClick=${() => action.run(() => openExample(name))}
            >
              <img
                alt=""
                src=${PICTURED.includes(name) ? `home/pictures/${name}.webp` : "icon.svg"}
              />
              <strong>${name}</strong> <span class="muted">${description}</span>
            </button>
            <button class="chip" aria-label=${`Edit a copy of ${name}`} onClick=${() => copy(name)}>
              Edit a copy
            </button>
          </div>`,
      )}
    </div>
  </section>`;
}
