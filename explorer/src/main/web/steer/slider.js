import { useRef, useState } from "preact/hooks";
import { html } from "../ui/html.js";

/** How long the thumb stays where it was left, for the value to be read back. */
const SETTLE_MILLIS = 1000;

/**
 * A range that leaves room on both sides of a value, for a resource that has none in the view.
 *
 * @param {number} value
 * @param {boolean} whole
 */
export function rangeFor(value, whole) {
  const size = Math.abs(value);
  const decade = 10 ** Math.floor(Math.log10(3 * size));
  const roomy = decade * ([1, 2, 5].find((times) => times * decade >= 3 * size) ?? 10);
  // A fraction is most often a probability.
  const max =
    size === 0 ? (whole ? 10 : 1) : size < 1 ? Math.min(1, Number(roomy.toPrecision(1))) : roomy;
  const step = Number((10 ** Math.floor(Math.log10(max / 99))).toPrecision(1));
  return { min: value < 0 ? -max : 0, max, step: whole ? Math.max(1, step) : step };
}

/** @param {{label: string, value: number, whole: boolean, given?: import("../api/types.js").Range, disabled: boolean, write: (value: number) => Promise<unknown>}} props */
export function Slider({ label, value, whole, given, disabled, write }) {
  const range = useRef(rangeFor(value, whole));
  if (value < range.current.min || value > range.current.max) {
    range.current = rangeFor(value, whole);
  }
  const [held, setHeld] = useState(/** @type {number | null} */ (null));
  const outbox = useRef({ next: /** @type {number | null} */ (null), busy: false, timer: 0 });

  /** One write at a time, and then the newest value. @param {import("../ui/html.js").InputChange} event */
  async function onInput({ currentTarget: { valueAsNumber } }) {
    const box = outbox.current;
    setHeld(valueAsNumber);
    clearTimeout(box.timer);
    box.next = valueAsNumber;
    if (!box.busy) {
      box.busy = true;
      while (box.next !== null) {
        const next = box.next;
        box.next = null;
        await write(next);
      }
      box.busy = false;
      box.timer = window.setTimeout(() => setHeld(null), SETTLE_MILLIS);
    }
  }
  const { min, max, step = whole ? 1 : (max - min) / 100 } = given ?? range.current;
  return html`<input
    style=${{ "--filled": `${(100 * ((held ?? value) - min)) / (max - min)}%` }}
    type="range"
    aria-label=${label}
    min=${min}
    max=${max}
    step=${step}
    disabled=${disabled}
    value=${held ?? value}
    onInput=${onInput}
  />`;
}
