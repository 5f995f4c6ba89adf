/** @import { Order } from "./types.js" */

const CLICK_SLACK_PIXELS = 4;
const KEY_PIXELS = 48;

/** @type {Record<string, Order>} */
const KEYS = {
  ArrowLeft: { type: "pan", dx: KEY_PIXELS, dy: 0 },
  ArrowRight: { type: "pan", dx: -KEY_PIXELS, dy: 0 },
  ArrowUp: { type: "pan", dx: 0, dy: KEY_PIXELS },
  ArrowDown: { type: "pan", dx: 0, dy: -KEY_PIXELS },
  "+": { type: "zoom", factor: 1.4 },
  "=": { type: "zoom", factor: 1.4 },
  "-": { type: "zoom", factor: 1 / 1.4 },
  0: { type: "fit" },
};

/**
 * Turns drags, pinches, the wheel, clicks and keys into orders.
 *
 * @param {HTMLCanvasElement} canvas
 * @param {(order: Order) => void} order
 */
export function listenForGestures(canvas, order) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let travelled = 0;
  /** @param {MouseEvent} event */
  const place = (event) => ({ x: event.offsetX, y: event.offsetY });

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      canvas.setPointerCapture(event.pointerId);
      travelled = pointers.size === 0 ? 0 : Infinity;
      pointers.set(event.pointerId, place(event));
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), place(event)];
    if (!from) {
      return;
    }
    pointers.set(event.pointerId, to);
    travelled += Math.hypot(to.x - from.x, to.y - from.y);
    const other = [...pointers.values()].find((pointer) => pointer !== to);
    if (other) {
      const [before, after] = [from, to].map((at) => Math.hypot(at.x - other.x, at.y - other.y));
      order({ type: "zoom", factor: Math.max(1, after) / Math.max(1, before), ...other });
    } else if (travelled > CLICK_SLACK_PIXELS) {
      order({ type: "pan", dx: to.x - from.x, dy: to.y - from.y });
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled <= CLICK_SLACK_PIXELS) {
      order({ type: "pick", ...place(event) });
    }
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20);
      // A touchpad's pinch comes as small turns of the wheel, with the control key.
      order({
        type: "zoom",
        factor: Math.exp(-pixels / (event.ctrlKey ? 100 : 500)),
        ...place(event),
      });
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      order({ type: "pick", x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 });
    } else if (
      Object.hasOwn(KEYS, event.key) &&
      !event.ctrlKey &&
      !event.metaKey &&
      !event.altKey
    ) {
      event.preventDefault();
      order(KEYS[event.key]);
    }
  });
}
