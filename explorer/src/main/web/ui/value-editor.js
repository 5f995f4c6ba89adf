import { useRef, useState } from "preact/hooks";
import { setOptions } from "./address.js";
import { brief } from "./format.js";
import { useAction } from "./hooks.js";
import { html } from "./html.js";
import { iconButton } from "./icons.js";
import { refusal } from "./parts.js";
import { axesOf, fromText, isMapping, isNumber, isOptional, toText } from "./values.js";

/** @import { Type, Value } from "../api/types.js" */
/** @import { Children, InputChange } from "./html.js" */

/**
 * A field for each leaf of a value.
 *
 * @param {object} props
 * @param {string} props.name
 * @param {Type} props.type
 * @param {Value} props.value
 * @param {(path: string[], part: Value) => unknown} [props.write] without it, it only shows
 * @param {Set<string>} [props.unsettled] is kept to hold the fields whose text has not been taken
 */
export function ValueEditor({ name, type, value, write, unsettled }) {
  const action = useAction();

  /** @param {Type} kind @param {Value} part @param {string[]} path @returns {Children} */
  function fields(kind, part, path) {
    const members = isMapping(part) ? part : {};
    const axes = typeof kind === "string" && axesOf(kind);
    const label = [name, ...path].join(".");
    if (typeof kind === "object") {
      return html`<div class="fields">
        ${Object.entries(kind).map(
          ([field, inner]) =>
            html`<span title=${field}>${field}</span
              >${fields(inner, members[field], [...path, field])}`,
        )}
      </div>`;
    } else if (axes) {
      return html`<div class="row">
        ${axes.map((axis) => fields("float", members[axis], [...path, axis]))}
      </div>`;
    } else if (kind === "tag") {
      return html`<span />`;
    } else if (kind === "bool") {
      return html`<input
        type="checkbox"
        aria-label=${label}
        checked=${part}
        disabled=${!write}
        onChange=${(/** @type {InputChange} */ { currentTarget: { checked } }) =>
          action.run(() => write?.(path, checked))}
      />`;
    }
    /** @param {string} text */
    const commit = (text) =>
      action.run(() => {
        unsettled?.add(label);
        const parsed = fromText(text, kind);
        unsettled?.delete(label);
        return write?.(path, parsed);
      });
    function abandon() {
      unsettled?.delete(label);
      action.clear();
    }
    const field = html`<${LiveField}
      label=${label}
      text=${toText(part, kind)}
      placeholder=${isOptional(kind) ? "null" : undefined}
      short=${/^float\??$/.test(kind) && isNumber(part) ? brief(Number(`${part}`), 4) : undefined}
      commit=${write && commit}
      abandon=${abandon}
    />`;
    return kind === "entity" && part !== null
      ? html`<div class="row">
          ${field}${iconButton("right", `Select ${label}`, () => setOptions({ entity: `${part}` }))}
        </div>`
      : field;
  }

  return html`${fields(type, value, [])}${refusal(action.problem)}`;
}

/**
 * A field that follows a changing value, but holds still while it has the focus. Enter, or leaving
 * it, commits what was typed. Escape drops it. In text of several lines, Shift+Enter begins another.
 *
 * @param {object} props
 * @param {string} props.label
 * @param {string} props.text
 * @param {string} [props.short] shown when it does not have the focus
 * @param {string} [props.placeholder]
 * @param {(text: string) => Promise<boolean>} [props.commit]
 * @param {() => void} [props.abandon]
 */
export function LiveField({ label, text, short = text, placeholder, commit, abandon }) {
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  const [refused, setRefused] = useState(false);
  const typed = useRef(/** @type {string | null} */ (null));

  async function finish() {
    const entered = typed.current;
    typed.current = null;
    const accepted = entered === null ? !refused : await commit?.(entered);
    setRefused(!accepted);
    if (accepted && typed.current === null) {
      setDraft(null);
    }
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      // What was refused is sent again: the service may have been away.
      typed.current ??= refused ? draft : null;
      finish();
    } else if (event.key === "Escape") {
      typed.current = null;
      setDraft(null);
      setRefused(false);
      abandon?.();
    }
  }
  // An input would drop the line ends.
  const control = useRef("input");
  if (draft === null) {
    control.current = /[\r\n]/.test(text) ? "textarea" : "input";
  }
  return html`<${control.current}
    class="code"
    aria-label=${label}
    aria-invalid=${refused}
    title=${label}
    autocomplete="off"
    spellcheck=${false}
    placeholder=${placeholder}
    readonly=${!commit}
    value=${draft ?? short}
    onFocus=${(/** @type {InputChange} */ { currentTarget }) => {
      if (draft === null) {
        currentTarget.value = text;
        currentTarget.select();
        setDraft(text);
      }
    }}
    onInput=${(/** @type {InputChange} */ event) => setDraft((typed.current = event.currentTarget.value))}
    onBlur=${finish}
    onKeyDown=${onKeyDown}
  />`;
}

/** A field for an expression that the address holds.
 * @param {import("./address.js").Options} options @param {string} name @param {string} label @param {string} placeholder */
export function optionField(options, name, label, placeholder) {
  /** @param {string} text */
  async function commit(text) {
    setOptions({ [name]: text.trim() });
    return true;
  }
  return html`<${LiveField}
    label=${label}
    text=${options[name] ?? ""}
    placeholder=${placeholder}
    commit=${commit}
  />`;
}
