import { describe } from "./format.js";
import { html } from "./html.js";

/** @import { Value } from "../api/types.js" */

/** @param {Value | undefined} value */
const cell = (value) =>
  typeof value === "string" || value === null || value === undefined ? value : describe(value, 5);

/** Rows under their columns' names. @param {string} label @param {import("../api/types.js").Table} table */
export const dataTable = (label, { columns, rows }) =>
  html`<div class="scroll" tabindex="0" role="group" aria-label=${label}>
    <table class="listing numbers">
      <thead>
        <tr>
          ${columns.map((name) => html`<th>${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr>
              ${row.map((value) => html`<td>${cell(value)}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
