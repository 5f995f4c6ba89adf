/** The small parts that every page uses. */
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { InSight } from "./hooks.js";
import { html } from "./html.js";
import { iconButton } from "./icons.js";

/** @import { Children } from "./html.js" */

/** @typedef {{message: string, asked?: boolean}} Refused */

/** @param {Refused | undefined} problem */
export const refusal = (problem) => problem && html`<${Refusal} problem=${problem} />`;

/** @param {{problem: Refused}} props */
function Refusal({ problem }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (problem.asked) {
      element.current?.scrollIntoView({ block: "nearest" });
    }
  }, [problem]);
  return html`<p class="refusal" role="alert" ref=${element}>${problem.message}</p>`;
}

/** @param {string[]} warnings */
export const cautions = (warnings) =>
  warnings.map((warning) => html`<p class="refusal warning">${warning}</p>`);

/** @param {string} status */
export const badge = (status) => html`<span class="badge" data-status=${status}>${status}</span>`;

/** @param {string} title @param {Children} tools */
export const heading = (title, tools = null) =>
  html`<div class="heading">
    <h2>${title}</h2>
    ${tools}
  </div>`;

/** An input under its label. @param {string} label @param {Record<string, unknown>} attributes */
export const labelled = (label, attributes) =>
  html`<label class="labelled">
    <span>${label}</span>
    <input autocomplete="off" spellcheck=${false} ...${attributes} />
  </label>`;

/** A button that is on or off.
 * @param {string} label @param {boolean} on @param {(on: boolean) => unknown} set */
export const toggle = (label, on, set) =>
  html`<button type="button" class="chip" aria-pressed=${on} onClick=${() => set(!on)}>
    ${label}
  </button>`;

/** @param {{title: string, onClose?: () => void, wide?: boolean, children: Children}} props */
export function Dialog({ title, onClose, wide, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  const closed = () => (onClose ? onClose() : dialog.current?.showModal());
  return html`<dialog
    ref=${dialog}
    class=${wide ? "wide" : ""}
    aria-labelledby=${id}
    onClose=${closed}
  >
    <div class="heading">
      <h2 id=${id}>${title}</h2>
      ${onClose && iconButton("close", "Close", onClose)}
    </div>
    ${children}
  </dialog>`;
}

/**
 * A panel that has been opened stays in the page, so that it keeps what was typed and logged in it.
 *
 * @param {{label: string, tabs: string[], chosen: string, choose: (tab: string) => void, panel: (tab: string) => Children}} props
 */
export function Tabs({ label, tabs, chosen, choose, panel }) {
  const id = useId();
  const opened = useRef(/** @type {Set<string>} */ (new Set())).current.add(chosen);
  /** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
  function onKeyDown({ key, currentTarget }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) {
      const next = (tabs.indexOf(chosen) + step + tabs.length) % tabs.length;
      choose(tabs[next]);
      currentTarget.querySelectorAll("button")[next].focus();
    }
  }
  return html`
    <div role="tablist" aria-label=${label} onKeyDown=${onKeyDown}>
      ${tabs.map(
        (tab) =>
          html`<button
            role="tab"
            id=${`${id}-${tab}`}
            aria-selected=${tab === chosen}
            tabindex=${tab === chosen ? 0 : -1}
            onClick=${() => choose(tab)}
          >
            ${tab[0].toUpperCase() + tab.slice(1)}
          </button>`,
      )}
    </div>
    ${[...opened].map(
      (tab) =>
        html`<div
          role="tabpanel"
          key=${tab}
          hidden=${tab !== chosen}
          tabindex="0"
          aria-labelledby=${`${id}-${tab}`}
        >
          <${InSight.Provider} value=${tab === chosen}>${panel(tab)}<//>
        </div>`,
    )}
  `;
}

/**
 * A drop-down list. Its value is written only when it changes, or after a choice: a write at every
 * render would undo the user's moves in the open list.
 *
 * @param {object} props
 * @param {string} props.label
 * @param {string} props.value
 * @param {(string | string[])[]} props.choices each a value, or a value and its text
 * @param {(value: string) => unknown} props.choose
 */
export function Choice({ label, value, choices, choose }) {
  const list = useRef(/** @type {HTMLSelectElement | null} */ (null));
  const [chosen, setChosen] = useState(0);
  useLayoutEffect(() => {
    if (list.current) {
      list.current.value = value;
    }
  }, [value, chosen, choices.join()]);
  async function onChange() {
    await choose(list.current?.value ?? value);
    setChosen((times) => times + 1);
  }
  return html`<select ref=${list} aria-label=${label} title=${label} onChange=${onChange}>
    ${choices.map((choice) => {
      const [option, text = option] = [choice].flat();
      return html`<option key=${option} value=${option}>${text}</option>`;
    })}
  </select>`;
}

/**
 * A button that offers things to do. A drop-down list would act at each press of an arrow key.
 *
 * @param {{label: string, choices: string[], choose: (choice: string) => unknown}} props
 */
export function Picker({ label, choices, choose }) {
  const [open, setOpen] = useState(false);
  /** @param {string} choice */
  const pick = (choice) => () => {
    setOpen(false);
    choose(choice);
  };
  return html`<button type="button" onClick=${() => setOpen(true)}>${label}…</button> ${
      open &&
      html`<${Dialog} title=${label} onClose=${() => setOpen(false)}>
        <div class="row wrap">
          ${choices.map((choice) => html`<button onClick=${pick(choice)}>${choice}</button>`)}
        </div>
      <//>`
    }`;
}
