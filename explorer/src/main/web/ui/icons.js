import { html } from "./html.js";

const PATHS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  step: "M3.5 3.5L10 8l-6.5 4.5zM12.5 3.5v9",
  restart: "M2.8 8.5a5.2 5.2 0 1 0 1.4-4.2L2.7 5.9M2.5 2.7v3.4h3.4",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  close: "M4 4l8 8M12 4l-8 8",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  upload: "M8 11V3M4.5 6L8 2.5 11.5 6M3 13.5h10",
  left: "M10 3.5L5.5 8l4.5 4.5",
  right: "M6 3.5L10.5 8 6 12.5",
  search: "M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.5 10.5l3 3",
  target: "M8 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM8 1.5v4M8 10.5v4M1.5 8h4M10.5 8h4",
  theme: "M13.3 9.5A5.5 5.5 0 1 1 6.5 2.7a4.6 4.6 0 0 0 6.8 6.8z",
  key: "M5.5 13.5a3 3 0 1 0 0-6 3 3 0 0 0 0 6zM7.7 8.3l5.5-5.5M11 5l2 2",
  history: "M8 13.5a5.5 5.5 0 1 0 0-11 5.5 5.5 0 0 0 0 11zM8 5v3.2l2 1.3",
  fork: "M8 14V9L4 5.5V2.5M8 9l4-3.5V2.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onClick
 * @param {Record<string, unknown>} more attributes
 */
export const iconButton = (name, label, onClick, more = {}) =>
  html`<button
    type="button"
    class="quiet square"
    title=${label}
    aria-label=${label}
    onClick=${onClick}
    ...${more}
  >
    ${icon(name)}
  </button>`;
