import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { authorization, getText, route, token } from "../api/client.js";
import { setOptions, useOption } from "../ui/address.js";
import { brief, count, counted } from "../ui/format.js";
import { awake, useCell, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { Choice, refusal, toggle } from "../ui/parts.js";
import { listenForGestures } from "./gestures.js";
import { LayerLegend } from "./layer-legend.js";
import { placement, planFrames, sizeClass, viewOf } from "./plan.js";

/** @import { Order, Painted, Report } from "./types.js" */

const WORKER = new URL("worker.js", import.meta.url).href;
const RETRY_MILLIS = 5000;
const CAPTION_MILLIS = 500;

// The page's policy lets no text become a script's address, but through this.
const policy = /** @type {any} */ (window).trustedTypes?.createPolicy("stage", {
  createScriptURL: () => WORKER,
});

/** @param {import("../world/world-page.js").Context & {lit: string | null}} props */
export function Stage({ lit, ...context }) {
  const { world, definitions, options, at } = context;
  const [camera, setCamera] = useOption(options, "camera");
  const reported = useRef("");
  const [, refresh] = useState("");
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const worker = useRef(/** @type {Worker | null} */ (null));
  const painted = useRef(/** @type {Painted | null} */ (null));
  const [refused, setRefused] = useState(/** @type {{message: string} | undefined} */ (undefined));
  /** @param {Order} order */
  const give = (order) => worker.current?.postMessage(order);

  useLayoutEffect(() => {
    const element = /** @type {HTMLCanvasElement} */ (canvas.current);
    const painter = new Worker(policy?.createScriptURL("") ?? WORKER, { type: "module" });
    worker.current = painter;
    painter.onmessage = (/** @type {MessageEvent<Report>} */ { data: report }) => {
      if (report.type === "picked") {
        setOptions({ entity: report.id });
      } else if (report.type === "refused") {
        setRefused({ message: `The view cannot be drawn. ${report.detail}` });
      } else {
        if (report.frames !== painted.current?.frames) {
          setRefused(undefined);
        }
        painted.current = report;
        refresh(`${report.range}`);
        const place = report.placed ? cameraText(report) : "";
        if (place !== reported.current) {
          setCamera((reported.current = place));
        }
        // A picture cannot be read, so tests and the benchmark read these.
        Object.assign(element.dataset, {
          tick: report.tick,
          frames: report.frames,
          scale: report.scale,
        });
      }
    };
    const offscreen = element.transferControlToOffscreen();
    painter.postMessage({ type: "attach", canvas: offscreen }, [offscreen]);
    const observer = new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => {
        if (width > 0 && height > 0) {
          give({ type: "resize", width, height, ratio: devicePixelRatio });
        }
      },
    );
    observer.observe(element);
    listenForGestures(element, give);
    return () => {
      observer.disconnect();
      painter.terminate();
    };
  }, []);

  // It never shrinks, or a count that wavers around a step would keep reopening the stream.
  const largest = useRef(0);
  const entities = (largest.current = Math.max(largest.current, sizeClass(world.entityCount)));
  // Graphs come and go with their relations.
  const seen = useRef(new Set(definitions.graphs));
  definitions.graphs.forEach((graph) => seen.current.add(graph));
  const graphs = [...seen.current].slice(0, 32);
  const relations = options.relations !== "off";
  const parents = options.parents === "on";
  const view = { ...viewOf(definitions, entities), ...viewIn(options) };
  const layers = Object.keys(definitions.spec.layers ?? {});
  const layer = options.layer
    ? layers.find((name) => name === options.layer)
    : view.ground
      ? undefined
      : layers[0];
  const plan = planFrames(
    { ...definitions, graphs },
    { entities, view, layer, lit, parents, relations },
  );

  const [isAwake, bearer] = [useCell(awake), useCell(token)];
  const [attempt, setAttempt] = useState(0);
  const live = isAwake && at === undefined;
  const url = route(["worlds", world.name, "frames"], { ...plan.parameters, fps: plan.fps });
  useEffect(() => {
    give(live ? { type: "watch", plan, url, headers: authorization(bearer) } : { type: "rest" });
  }, [JSON.stringify(plan), live, bearer, attempt]);
  const pastUrl = route(["worlds", world.name, "frame"], { ...plan.parameters, tick: at });
  const past = usePoll(
    async () => (at === undefined ? null : { plan, text: await getText(pastUrl) }),
    [at === undefined],
    60_000,
    pastUrl,
  );
  useEffect(() => {
    if (past.data) {
      give({ type: "show", ...past.data });
    }
  }, [past.data]);
  useLayoutEffect(() => {
    const [x, y, scale] = camera.split("_").map(Number);
    if (camera !== reported.current) {
      reported.current = camera;
      give(
        Number.isFinite(x + y + scale) && scale > 0
          ? { type: "place", x, y, scale }
          : { type: "fit" },
      );
    }
  }, [camera]);
  useEffect(() => {
    const timer = refused && setTimeout(() => setAttempt(attempt + 1), RETRY_MILLIS);
    return () => clearTimeout(timer);
  }, [refused]);
  useEffect(() => {
    const id = options.entity ? Number(options.entity) : null;
    give({ type: "select", id, follow: options.follow === "on" });
  }, [options.entity, options.follow]);

  const [fault, hint] = [at === undefined ? refused : past.problem, hintFor(context)];
  return html`<section class="stage" aria-label="View">
    <canvas
      ref=${canvas}
      tabindex="0"
      role="application"
      aria-label="The world. Arrows pan, plus and minus zoom, 0 fits, Enter selects what is in the middle."
    />
    <div class="overlay top-left">
      ${
        graphs.length > 0 &&
        toggle("Relations", relations, (on) => setOptions({ relations: on ? null : "off" }))
      }
      ${definitions.hasTrees && toggle("Parents", parents, (on) => setOptions({ parents: on ? "on" : null }))}
      ${
        layers.length > 0 &&
        html`<${Choice}
            label="Layer"
            value=${layer ?? "-"}
            choices=${[["-", view.ground ? "Ground" : "No layer"], ...layers]}
            choose=${(/** @type {string} */ name) => setOptions({ layer: name })}
          />
          <${LayerLegend}
            ...${context}
            layer=${layer}
            plan=${plan}
            canvas=${canvas}
            painted=${painted}
          />`
      }
    </div>
    <div class="overlay top-right">
      ${iconButton("plus", "Zoom in", () => give({ type: "zoom", factor: 1.5 }))}
      ${iconButton("minus", "Zoom out", () => give({ type: "zoom", factor: 1 / 1.5 }))}
      ${iconButton("fit", "Fit everything", () => give({ type: "fit" }))}
    </div>
    <${Caption} painted=${painted} placed=${placement(definitions) !== null} />
    ${fault && html`<div class="overlay centre">${refusal(fault)}</div>`}
    ${hint && html`<p class="overlay hint">${hint}</p>`}
  </section>`;
}

/** The camera for an address, to about a pixel. @param {Painted} report */
function cameraText({ x, y, scale }) {
  const digits = Math.min(20, Math.max(0, Math.ceil(Math.log10(scale))));
  return [x.toFixed(digits), y.toFixed(digits), scale.toPrecision(4)].map(Number).join("_");
}

/** What to press in a world that stands still. @param {import("../world/world-page.js").Context} context */
function hintFor({ world, definitions: { spec }, at }) {
  const actions = spec.rules?.filter((rule) => rule.args).map((rule) => rule.name) ?? [];
  const called = JSON.stringify(spec.rules);
  const forUser = actions.filter((name) => !called.includes(`"call":"${name}"`));
  return at !== undefined
    ? null
    : world.status === "paused" && world.tick === 0
      ? "This world is paused. Press Play or Step."
      : forUser.length > 0
        ? `Under Controls, try the action ${forUser[0]}.`
        : null;
}

export const VIEW_KEYS = /** @type {const} */ (["color", "size", "heading", "label", "ground"]);

/** The parts of the view that the address overrides. @param {import("../ui/address.js").Options} options */
const viewIn = (options) =>
  Object.fromEntries(VIEW_KEYS.filter((key) => options[key]).map((key) => [key, options[key]]));

/** @param {{painted: {current: Painted | null}, placed: boolean}} props */
function Caption({ painted, placed }) {
  const [fps, setFps] = useState({ value: 0 });
  useEffect(() => {
    /** @type {{frames: number, at: number}[]} */
    let recent = [];
    const timer = setInterval(() => {
      const now = { frames: painted.current?.frames ?? 0, at: performance.now() };
      recent = [...recent.slice(-3), now];
      setFps({
        value: Math.round((1000 * (now.frames - recent[0].frames)) / (now.at - recent[0].at)),
      });
    }, CAPTION_MILLIS);
    return () => clearInterval(timer);
  }, []);
  if (!painted.current) {
    return null;
  }
  const { shown, total, scale } = painted.current;
  const decade = 10 ** Math.floor(Math.log10(100 / scale));
  const length = decade * ([5, 2].find((times) => times * decade * scale <= 100) ?? 1);
  const words = [
    `${shown < total ? `${count(shown)} of ` : ""}${counted(total, "entity", "entities")}`,
    !placed && total > 0 && "in rows, as they have no position",
    fps.value > 1 && `${fps.value} fps`,
  ];
  return html`
    <p class="overlay bottom-left">${words.filter(Boolean).join(" · ")}</p>
    ${
      placed &&
      html`<p class="overlay bottom-right">
        ${brief(length)}<span class="ruler" style=${{ width: `${length * scale}px` }} />
      </p>`
    }
  `;
}
