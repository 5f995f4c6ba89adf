import { useState } from "preact/hooks";
import { usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { findOrigin, keepOrigin, readOrigin } from "./origin.js";

/**
 * A world's origin, and a note that names it and lets the user choose another.
 *
 * @param {import("../api/types.js").World} world
 */
export function useOrigin(world) {
  const [chosen, setChosen] = useState(/** @type {import("./origin.js").Origin | null} */ (null));
  const found = usePoll(() => findOrigin(world), [world.name, world.description], 60_000).data;
  const origin = chosen ?? found;
  /** @param {import("../ui/html.js").InputChange} event */
  async function onChange({ currentTarget: { files } }) {
    if (files?.[0]) {
      const read = await readOrigin(files[0]);
      keepOrigin(world, read);
      setChosen(read);
    }
  }
  const note =
    origin !== undefined &&
    html`<p class="muted">
      ${
        origin
          ? `The first entities come from ${origin.label}. `
          : "This needs the spec that the world began with, for its first entities. "
      }
      <label class="link">
        ${origin ? "Choose another file" : "Choose its file"}
        <input type="file" class="unseen" onChange=${onChange} />
      </label>
    </p>`;
  return { origin, note };
}
