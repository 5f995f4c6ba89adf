/** The small parts that every page uses. */
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { html } from "./html.js";
import { iconButton } from "./icons.js";

/** @import { Children } from "./html.js" */

/** @param {{message: string} | undefined} problem */
export const refusal = (problem) =>
  problem && html`<p class="refusal" role="alert">${problem.message}</p>`;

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

/** @param {{title: string, onClose?: () => void, children: Children}} props */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  const closed = () => (onClose ? onClose() : dialog.current?.showModal());
  return html`<dialog ref=${dialog} aria-labelledby=${id} onClose=${closed}>
    <div class="heading">
      <h2 id=${id}>${title}</h2>
      ${onClose && iconButton("close", "Close", onClose)}
    </div>
    ${children}
  </dialog>`;
}

/**
 * @param {{label: string, tabs: string[], chosen: string, choose: (tab: string) => void, children: Children}} props
 */
export function Tabs({ label, tabs, chosen, choose, children }) {
  const id = useId();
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
    <div role="tabpanel" key=${chosen} tabindex="0" aria-labelledby=${`${id}-${chosen}`}>
      ${children}
    </div>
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
