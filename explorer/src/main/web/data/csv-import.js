import { useEffect, useState } from "preact/hooks";
import { dryRun, route, sendBody } from "../api/client.js";
import { toJson } from "../api/json.js";
import { Problem } from "../api/problem.js";
import { oneFile } from "../ui/files.js";
import { counted } from "../ui/format.js";
import { useAction } from "../ui/hooks.js";
import { html, submitted } from "../ui/html.js";
import { cautions, Dialog, labelled, refusal } from "../ui/parts.js";
import { dataTable } from "../ui/table.js";

/** @import { Entity, Type } from "../api/types.js" */
/** @typedef {{count: number, components: Record<string, Type>, entities: Entity[], warnings: string[]}} Preview */

const LABELS = { map: "Rename columns", type: "Declare types", keyPrefix: "Prefix of keys" };

/** The service names parameters, which are fields here. @param {string} message */
const reworded = (message) =>
  message
    .replace(
      /add \?(map|type|keyPrefix)=(\S*?)(?=[.,]?(\s|$))/g,
      (_, /** @type {keyof LABELS} */ name, value) => `write ${value} under "${LABELS[name]}"`,
    )
    .replace(/\??upsert=true/, '"Update the entities"');

/** @param {Preview} preview */
function tableOf({ components, entities }) {
  const names = Object.keys(components);
  return {
    columns: [
      "key",
      ...names.map((name) => `${name}: ${toJson(components[name]).replaceAll('"', "")}`),
    ],
    rows: entities.map((entity) => [
      entity.key ?? null,
      ...names.map((name) => entity.components[name] ?? null),
    ]),
  };
}

/** @param {Preview} preview @param {string | null} place the path that places entities */
const placeHint = ({ components: { x, y } }, place) =>
  x && y && place
    ? [`To draw the rows at x and y, write x: ${place}.x, y: ${place}.y under "${LABELS.map}".`]
    : [];

/** The parameters of an import, from the dialog's fields. @param {Record<string, string>} fields */
function parametersOf({ upsert, keyPrefix, map = "", type = "" }) {
  /** @param {string} text */
  const pairs = (text) => text.split(",").map((pair) => pair.trim().replace(/\s*:\s*/, ":"));
  return { upsert: Boolean(upsert), keyPrefix, map: pairs(map), type: pairs(type) };
}

/** Shows how the service reads a file, and imports it when the user agrees.
 * @param {{world: string, place: string | null, files: File[], onClose: () => void}} props */
export function CsvImport({ world, place, files, onClose }) {
  const [fields, setFields] = useState(/** @type {Record<string, string>} */ ({}));
  const [preview, setPreview] = useState(/** @type {Preview | null} */ (null));
  const action = useAction();
  /** @param {Record<string, string>} given */
  const url = (given) => route(["worlds", world, "entities"], parametersOf(given));
  const type = fields.encoding
    ? `text/csv; charset=${encodeURIComponent(fields.encoding.trim())}`
    : "text/csv";

  useEffect(() => {
    let wanted = true;
    action.run(async () => {
      const file = await oneFile(files);
      if (/\.(ya?ml|json|orrery|xlsx?|ods)$/i.test(file.name)) {
        throw Problem.mistake(
          "A world takes only CSV here. Save a spreadsheet as CSV first, and drop a spec or a snapshot on the first page.",
        );
      }
      const found = await dryRun("POST", url(fields), file, type);
      return wanted && setPreview(found);
    });
    return () => void (wanted = false);
  }, [files, fields]);

  /** @param {import("../ui/html.js").EventOf<HTMLFormElement>} event */
  const onChange = ({ currentTarget }) =>
    setFields(
      /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(currentTarget))),
    );
  const save = () => action.run(() => sendBody("POST", url(fields), files[0], type).then(onClose));
  const shown = !action.problem && preview;
  return html`<${Dialog}
    wide
    title=${files.length === 1 ? `Import ${files[0].name}` : "Import"}
    onClose=${onClose}
  >
    <form class="stack" onChange=${onChange} onSubmit=${submitted(() => {})}>
      ${refusal(action.problem && { message: reworded(action.problem.message) })}
      ${shown && html`${dataTable("The first rows", tableOf(shown))} ${cautions([...shown.warnings.map(reworded), ...placeHint(shown, place)])}`}
      <div class="columns">
        ${labelled(LABELS.map, { name: "map", class: "code", placeholder: "Station: key" })}
        ${labelled(LABELS.type, { name: "type", class: "code", placeholder: "zip: string" })}
        ${labelled(LABELS.keyPrefix, { name: "keyPrefix", class: "code" })}
        ${labelled("Encoding", { name: "encoding", class: "code", placeholder: "utf-8" })}
      </div>
      <label class="row"
        ><input type="checkbox" name="upsert" />Update the entities whose keys are there</label
      >
      <div class="actions">
        <button type="button" class="primary" disabled=${!shown || action.busy} onClick=${save}>
          Import${shown && ` ${counted(shown.count, "row")}`}
        </button>
      </div>
    </form>
  <//>`;
}
