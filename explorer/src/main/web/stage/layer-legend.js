import { useEffect, useState } from "preact/hooks";
import { get, route } from "../api/client.js";
import { brief } from "../ui/format.js";
import { useLatest, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { cellAt } from "./cells.js";
import { RAMP } from "./ground.js";

/** @import { Painted, Plan } from "./types.js" */

const MOST_READ = 6;

/**
 * The colours of the layer in sight, and the values of the cell under the pointer.
 *
 * @param {import("../world/world-page.js").Context & {layer?: string, plan: Plan, canvas: {current: HTMLCanvasElement | null}, painted: {current: Painted | null}}} props
 */
export function LayerLegend({ world, definitions: { spec }, at, layer, plan, canvas, painted }) {
  const [cell, setCell] = useState("");
  const latestPlan = useLatest(plan);
  useEffect(() => {
    const [element, listening] = [canvas.current, new AbortController()];
    /** @param {PointerEvent} event */
    function point({ offsetX, offsetY }) {
      if (element && painted.current) {
        const { x, y, scale } = painted.current;
        const [dx, dy] = [offsetX - element.clientWidth / 2, element.clientHeight / 2 - offsetY];
        const found = cellAt(latestPlan.current, x + dx / scale, y + dy / scale);
        setCell(
          found.every((axis, i) => axis >= 0 && axis < (spec.space?.size?.[i] ?? 0))
            ? found.join(", ")
            : "",
        );
      }
    }
    element?.addEventListener("pointermove", point, listening);
    element?.addEventListener("pointerdown", point, listening);
    element?.addEventListener("mouseleave", () => setCell(""), listening);
    return () => listening.abort();
  }, [spec.space?.size?.join()]);

  const names = [...new Set([...(layer ? [layer] : []), ...Object.keys(spec.layers ?? {})])].slice(
    0,
    MOST_READ,
  );
  async function read() {
    const expr = `[${names.map((name) => `string(${name}[vec2(${cell})])`)}]`;
    /** @type {{value: string[]}} */
    const { value } = await get(route(["worlds", world.name, "eval"], { expr, tick: at }));
    const texts = value.map(
      (text, i) => `${names[i]} ${/^-?\d*\./.test(text) ? brief(Number(text)) : text}`,
    );
    return `${texts.join(" · ")} at ${cell}`;
  }
  const reading = usePoll(
    async () => cell && read(),
    [],
    cell ? 300 : 60_000,
    `${cell} ${at}`,
  ).data;
  const range = layer && painted.current?.range;
  const [low, high] =
    spec.layers?.[layer ?? ""] === "bool"
      ? ["false", "true"]
      : (range || []).map((end) => brief(end, 4));
  return html`
    ${range && html`<p class="legend" data-testid="legend">${low} <i style=${{ background: `linear-gradient(to right, ${RAMP})` }} /> ${high}</p>`}
    ${cell && reading && html`<p class="legend" data-testid="cell">${reading}</p>`}
  `;
}
