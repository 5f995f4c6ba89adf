import { useMemo, useState } from "preact/hooks";
import { get, route, sendBody } from "../api/client.js";
import { go, link } from "../ui/address.js";
import { fileInput, oneFile } from "../ui/files.js";
import { freeName } from "../ui/format.js";
import { useAction, useDrop } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { icon } from "../ui/icons.js";
import { refusal } from "../ui/parts.js";

/** @import { World } from "../api/types.js" */

/** @param {File} file */
const nameFor = async (file) =>
  freeName(file.name.replace(/\.[^.]*$/, ""), (await get(route(["worlds"]))).worlds);

/** @param {File} file @param {{name?: string, replace?: boolean}} parameters */
async function create(file, parameters) {
  // A snapshot does not hold its world's name.
  const isSnapshot = (await file.slice(0, 6).text()) === "ORRERY";
  const url = route(["worlds"], isSnapshot ? { name: await nameFor(file) } : parameters);
  /** @type {World} */
  const world = await sendBody("POST", url, file, "text/plain");

  go(link("worlds", world.name));
}

/** Makes a world of a file that is chosen, or dropped anywhere on the page. */
export function FileDrop() {
  const [file, setFile] = useState(/** @type {File | null} */ (null));
  const action = useAction();
  /** @param {File[]} files */
  const take = (files) =>
    action.run(async () => {
      setFile(null);
      const given = await oneFile(files);
      setFile(given);
      await create(given, {});
    });
  const over = useDrop(take);
  const { problem } = action;
  // A clash inside the spec has a place; one with another world has none.
  const nameTaken = problem?.status === 409 && ["", "/name"].includes(problem.pointer ?? "");
  const place = problem?.pointer && !nameTaken ? `, at ${problem.pointer}` : "";
  const named = useMemo(
    () =>
      problem && file
        ? { ...problem, message: `${file.name}${place}: ${problem.message}` }
        : problem,
    [problem],
  );
  return html`<div class="stack">
    <label class=${over ? "drop over" : "drop"}>
      ${icon("upload")}
      <strong
        >${action.busy ? `Loading ${file?.name ?? ""}…` : "Drop a file to create a world"}</strong
      >
      <span class="muted">A spec in YAML or JSON, or a snapshot. Or click to choose one.</span>
      ${fileInput(take)}
    </label>
    ${refusal(named)}
    ${
      file &&
      nameTaken &&
      html`<div class="actions">
        <button
          onClick=${() => action.run(async () => create(file, { name: await nameFor(file) }))}
        >
          Keep both
        </button>
        <button class="danger" onClick=${() => action.run(() => create(file, { replace: true }))}>
          Replace that world
        </button>
      </div>`
    }
  </div>`;
}
