import { Problem } from "../api/problem.js";
import { html } from "./html.js";

/** The file that the user gave, if that is one file and can be read. @param {File[]} files */
export async function oneFile(files) {
  if (files.length !== 1) {
    throw Problem.mistake(`That was ${files.length} files. Drop one at a time.`);
  }
  const [file] = files;
  // A folder looks like a file until it is read.
  await file
    .stream()
    .getReader()
    .read()
    .catch(() => {
      throw Problem.mistake(`${file.name} is a folder, or cannot be read. Drop a file.`);
    });
  return file;
}

/** Goes inside a label, which then opens the browser's chooser. @param {(files: File[]) => void} take */
export function fileInput(take) {
  /** @param {import("./html.js").InputChange} event */
  function onChange({ currentTarget }) {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    if (files.length > 0) {
      take(files);
    }
  }
  return html`<input type="file" class="unseen" onChange=${onChange} />`;
}
