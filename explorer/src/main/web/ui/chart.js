import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { brief } from "./format.js";
import { useCell } from "./hooks.js";
import { html } from "./html.js";
import { theme } from "./theme.js";

/**
 * @typedef {object} Line
 * @property {string} label
 * @property {number} hue an index into the palette
 * @property {(number | null | undefined)[]} values one for each x; null is a gap
 * @property {boolean} [dashed]
 * @property {(number | null | undefined)[][]} [band] the highest values and the lowest
 */

const PALETTES = {
  light: ["#2563eb", "#0d9463", "#dc2650", "#c2760a", "#8b4fe0", "#0891b2", "#c0399b", "#64748b"],
  dark: ["#6ea8ff", "#3ddc97", "#ff6b85", "#ffc857", "#b794ff", "#3fd0e8", "#f58ad8", "#a3b1c6"],
};
/** The palette's colours in words. */
export const HUES = ["blue", "green", "red", "orange", "purple", "cyan", "pink", "gray"];
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 });
const tickText = (/** @type {number} */ value) =>
  Math.abs(value) >= 100_000 ? COMPACT.format(value) : brief(value);

/**
 * Lines over one axis. Its legend shows the values under the pointer, or else the last ones.
 *
 * @param {{xLabel: string, xs: number[], lines: Line[], points?: boolean}} props
 */
export function Chart({ xLabel, xs, lines, points = false }) {
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const plot = useRef(/** @type {uPlot | null} */ (null));
  const [hidden, setHidden] = useState(/** @type {string[]} */ ([]));
  const [cursor, setCursor] = useState(/** @type {number | null} */ (null));
  const palette = PALETTES[useCell(theme) === "dark" ? "dark" : "light"];
  const color = (/** @type {Line} */ line) => palette[line.hue % palette.length];
  const shown = lines.filter((line) => !hidden.includes(line.label));
  const shape = JSON.stringify(shown.map((line) => [line.label, color(line), Boolean(line.band)]));

  useLayoutEffect(() => {
    const element = /** @type {HTMLDivElement} */ (host.current);
    const style = getComputedStyle(element);
    /** @type {uPlot.Axis} */
    const axis = {
      stroke: style.color,
      font: `11px ${style.fontFamily}`,
      grid: { stroke: style.borderColor, width: 1 },
      ticks: { show: false },
      values: (_, ticks) => ticks.map(tickText),
    };
    /** @type {uPlot.Series[]} */
    const series = [{}];
    /** @type {uPlot.Band[]} */
    const bands = [];
    for (const line of shown) {
      series.push({
        stroke: color(line),
        width: 1.75,
        dash: line.dashed ? [6, 5] : undefined,
        points: { show: points || undefined, size: points ? 7 : 4, fill: color(line) },
      });
      if (line.band) {
        bands.push({ series: [series.length, series.length + 1], fill: `${color(line)}26` });
        series.push(...line.band.map(() => ({ stroke: "transparent", points: { show: false } })));
      }
    }
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const whole = xLabel === "tick" ? [1, 2, 5] : null;
    const incrs = whole
      ? [...Array(13).keys()].flatMap((n) => whole.map((m) => m * 10 ** n))
      : null;
    const made = new uPlot(
      {
        ...size(),
        series,
        bands,
        padding: [8, 18, 0, 0],
        scales: { x: { time: false } },
        axes: [
          { ...axis, size: 24, space: 70, ...(incrs && { incrs }) },
          { ...axis, size: 48, space: 28 },
        ],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: false } },
        hooks: { setCursor: [({ cursor: { idx } }) => setCursor(idx ?? null)] },
      },
      [[]],
      element,
    );
    plot.current = made;
    const observer = new ResizeObserver(() => made.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [shape, palette, points, xLabel]);

  useLayoutEffect(() => {
    plot.current?.setData([xs, ...shown.flatMap((line) => [line.values, ...(line.band ?? [])])]);
  }, [shape, palette, points, xLabel, xs]);

  /** @param {Line} line */
  function legend(line) {
    const off = hidden.includes(line.label);
    const value =
      cursor === null ? line.values.findLast((v) => v !== undefined) : line.values[cursor];
    const others = hidden.filter((label) => label !== line.label);
    return html`<button
      class="quiet"
      aria-pressed=${!off}
      onClick=${() => setHidden(off ? others : [...others, line.label])}
    >
      <i class=${line.dashed ? "dashed" : ""} style=${{ color: color(line) }} />
      <span>${line.label}</span> <b>${typeof value === "number" ? brief(value) : "–"}</b>
    </button>`;
  }
  const x = xs.at(cursor ?? -1);
  return html`<figure class="chart">
    <figcaption>
      ${lines.map(legend)}
      <span class="muted end">${xLabel} <b>${x === undefined ? "–" : brief(x)}</b></span>
    </figcaption>
    <div ref=${host} />
  </figure>`;
}
