import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { brief } from "./format.js";
import { useCell, useLatest } from "./hooks.js";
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
  light: [
    "#2563eb",
    "#0d9463",
    "#dc2650",
    "#c2760a",
    "#8b4fe0",
    "#0891b2",
    "#c0399b",
    "#64748b",
    "#1e2a78",
    "#6b8e00",
    "#7f1d1d",
    "#a39100",
    "#4c1d6b",
    "#0b4f4a",
    "#ff7f50",
    "#111827",
  ],
  dark: [
    "#6ea8ff",
    "#3ddc97",
    "#ff6b85",
    "#ffc857",
    "#b794ff",
    "#3fd0e8",
    "#f58ad8",
    "#a3b1c6",
    "#3b6bff",
    "#b5e04a",
    "#d9443b",
    "#fff3a3",
    "#8a4ddb",
    "#1f9e8f",
    "#ff9a6b",
    "#ffffff",
  ],
};
/** The palette's first colours in words. */
export const HUES = ["blue", "green", "red", "orange", "purple", "cyan", "pink", "gray"];
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 });
const tickText = (/** @type {number} */ value) =>
  Math.abs(value) >= 100_000 ? COMPACT.format(value) : brief(value);

/** @param {uPlot} _ @param {number[]} ticks */
const truthTicks = (_, ticks) => ticks.map((at) => (at === 0 || at === 1 ? `${at === 1}` : ""));

/**
 * Lines over one axis. A drag zooms in. The legend shows the values under the pointer, or else at
 * the last x in sight at which every line has one.
 *
 * @param {object} props
 * @param {string} props.xLabel
 * @param {number[]} props.xs
 * @param {Line[]} props.lines
 * @param {boolean} [props.points]
 * @param {number[]} [props.range] the first and last x to show, until the user zooms
 * @param {number} [props.marker] an x to draw a line at
 * @param {boolean} [props.truthX] whether x is false and true, as 0 and 1
 * @param {boolean} [props.truthY]
 */
export function Chart({ xLabel, xs, lines, points = false, range, marker, truthX, truthY }) {
  const [zoom, setZoom] = useState(/** @type {number[] | "all" | null} */ (null));
  const whole = [xs[0] ?? 0, xs.at(-1) ?? 1];
  const [from, to] = zoom === "all" ? whole : (zoom ?? range ?? whole);
  const latest = useLatest({ from, to, marker });
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const plot = useRef(/** @type {uPlot | null} */ (null));
  const [hidden, setHidden] = useState(/** @type {string[]} */ ([]));
  const [cursor, setCursor] = useState(/** @type {number | null} */ (null));
  const palette = PALETTES[useCell(theme) === "dark" ? "dark" : "light"];
  const color = (/** @type {Line} */ line) => palette[line.hue % palette.length];
  const shown = lines.filter((line) => !hidden.includes(line.label));
  const shape = JSON.stringify([
    shown.map((line) => [line.label, color(line), Boolean(line.band)]),
    points,
    xLabel,
    truthX,
    truthY,
  ]);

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
    const incrs =
      xLabel === "tick"
        ? [...Array(13).keys()].flatMap((n) => [1, 2, 5].map((m) => m * 10 ** n))
        : null;
    const truth = { values: truthTicks, splits: () => [0, 1] };
    /** @param {uPlot} chart */
    function zoomIn(chart) {
      const { left, width } = chart.select;
      if (width > 4) {
        setZoom([left, left + width].map((at) => chart.posToVal(at, "x")));
        chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
      }
    }
    /** @param {uPlot} chart */
    function drawMarker(chart) {
      const { marker: at, from: first, to: last } = latest.current;
      if (at !== undefined && at >= first && at <= last) {
        chart.ctx.fillStyle = style.color;
        chart.ctx.fillRect(
          chart.valToPos(at, "x", true),
          chart.bbox.top,
          devicePixelRatio,
          chart.bbox.height,
        );
      }
    }
    /** @returns {[number, number]} */
    function shownRange() {
      const { from: first, to: last } = latest.current;
      return [first, last > first ? last : first + 1];
    }
    const made = new uPlot(
      {
        ...size(),
        series,
        bands,
        padding: [8, 18, 0, 0],
        scales: { x: { time: false, range: shownRange } },
        axes: [
          { ...axis, size: 24, space: 70, ...(incrs && { incrs }), ...(truthX && truth) },
          { ...axis, size: 48, space: 28, ...(truthY && truth) },
        ],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: true, setScale: false } },
        hooks: {
          setCursor: [({ cursor: { idx } }) => setCursor(idx ?? null)],
          setSelect: [zoomIn],
          draw: [drawMarker],
        },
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
  }, [shape]);

  useLayoutEffect(() => {
    plot.current?.setData([xs, ...shown.flatMap((line) => [line.values, ...(line.band ?? [])])]);
  }, [shape, xs, from, to, marker]);

  const last = Math.min(to, marker ?? Infinity);
  /** @param {Line[]} some */
  const lastWith = (some) =>
    xs.findLastIndex((x, i) => x <= last && some.every(({ values }) => values[i] !== undefined));
  const shared = cursor ?? lastWith(shown);
  const read = shared >= 0 ? shared : lastWith([]);
  /** @param {number | null | undefined} value @param {boolean | undefined} isTruth */
  const text = (value, isTruth) =>
    typeof value !== "number"
      ? "–"
      : isTruth && (value === 0 || value === 1)
        ? `${value === 1}`
        : brief(value);

  /** @param {Line} line */
  function legend(line) {
    const off = hidden.includes(line.label);

    const others = hidden.filter((label) => label !== line.label);
    return html`<button
      class="quiet"
      aria-pressed=${!off}
      onClick=${() => setHidden(off ? others : [...others, line.label])}
    >
      <i class=${line.dashed ? "dashed" : ""} style=${{ color: color(line) }} />
      <span>${line.label}</span> <b>${text(line.values[read], truthY)}</b>
    </button>`;
  }
  const partial = from > whole[0] || to < whole[1];
  return html`<figure class="chart">
    <figcaption>
      ${lines.map(legend)}
      <span class="end" />
      ${partial && html`<button class="link" onClick=${() => setZoom("all")}>Show all</button>`}
      ${zoom && range && html`<button class="link" onClick=${() => setZoom(null)}>Reset</button>`}
      <span class="muted">${xLabel} <b>${text(xs[read], truthX)}</b></span>
    </figcaption>
    <div ref=${host} />
  </figure>`;
}
