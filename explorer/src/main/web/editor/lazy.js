import { useEffect, useState } from "preact/hooks";
import { html } from "../ui/html.js";
import { refusal } from "../ui/parts.js";

/**
 * A component that is loaded when it is first shown. The editor is most of the explorer's code.
 *
 * @param {() => Promise<unknown>} load
 */
export const lazy = (load) => (/** @type {object} */ props) => {
  const [loaded, setLoaded] = useState(/** @type {{Part?: unknown, failed?: true}} */ ({}));
  useEffect(() => {
    load().then(
      (Part) => setLoaded({ Part }),
      () => setLoaded({ failed: true }),
    );
  }, []);
  return loaded.Part
    ? html`<${loaded.Part} ...${props} />`
    : loaded.failed
      ? refusal({ message: "The editor did not load. Reload the page." })
      : html`<p class="muted">Loading the editor…</p>`;
};
