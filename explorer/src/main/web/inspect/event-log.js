import { useEffect, useMemo, useState } from "preact/hooks";
import { authorization, route, token } from "../api/client.js";
import { parseJson } from "../api/json.js";
import { follow } from "../api/stream.js";
import { setOptions } from "../ui/address.js";

import { awake, useCell, useLatest } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { Choice, refusal, toggle } from "../ui/parts.js";
import { lineOf } from "./event-line.js";
/** @typedef {{serial: number, kind: string, data: string, line?: ReturnType<typeof lineOf>}} Entry */

const KINDS = ["emit", "add", "remove", "change"];
const KEPT = 200;

const BEAT_MILLIS = 200;
/** Past this the log stops reading until the next beat, and leaves the rest with the service. */
const EVENTS_IN_A_BEAT = 2000;

/** @param {import("../world/world-page.js").Context} props */
export function EventLog({ world, definitions, options }) {
  const kinds = KINDS.filter((kind) =>
    (options.observe ?? "emit,add,remove").split(",").includes(kind),
  );
  const [entries, setEntries] = useState(/** @type {Entry[]} */ ([]));
  const [text, setText] = useState("");
  const [held, setHeld] = useState(false);
  const [problem, setProblem] = useState(/** @type {Error | undefined} */ (undefined));
  const self = options.only === "selected" && /^\d+$/.test(options.entity ?? "") && options.entity;
  const url = route(["worlds", world.name, "events"], {
    // To the service, an entity that gains a component has only changed.
    observe: [...new Set([...kinds, ...(self ? ["change"] : [])])].join(),
    with: options.watch,
    where: self ? `self.id == ${self}` : null,
  });
  /** @param {Entry} entry */
  const passes = (entry) =>
    (kinds.includes(entry.kind) || (self && lineIn(entry).reshapes)) &&
    (!self || `${lineIn(entry).entity}` === self) &&
    (!text || lineIn(entry).text.includes(text.toLowerCase()));
  const latestPasses = useLatest(passes);
  const cursor = useMemo(() => ({}), [url]);
  const [reading, bearer] = [useCell(awake) && !held && kinds.length > 0, useCell(token)];

  useEffect(() => {
    if (!reading) {
      return undefined;
    }
    setProblem(undefined);
    const stop = new AbortController();
    /** @type {Entry[]} */
    let fresh = [];
    let [read, wake] = [0, () => {}];
    function beat() {
      const newest = fresh.slice(-KEPT).reverse();
      if (newest.length > 0) {
        setEntries((older) => [...newest, ...older].slice(0, KEPT));
      }
      [fresh, read] = [[], 0];
      wake();
    }
    /** @param {import("../api/event-parser.js").StreamEvent[]} arrived */
    async function events(arrived) {
      for (const { event: kind, data } of arrived) {
        const entry = { serial: serials++, kind, data };
        const isGap = kind === "reset" && parseJson(data).reason !== "start";
        if (isGap || (KINDS.includes(kind) && latestPasses.current(entry))) {
          fresh.push(entry);
        }
      }
      read += arrived.length;
      if (read > EVENTS_IN_A_BEAT) {
        await new Promise((resolve) => (wake = () => resolve(null)));
      }
    }
    const timer = setInterval(beat, BEAT_MILLIS);
    follow(url, authorization(bearer), stop.signal, { events, refused: setProblem }, cursor);
    return () => {
      stop.abort();
      clearInterval(timer);
      beat();
    };
  }, [url, reading, bearer]);

  /** @param {string} kind @param {boolean} on */
  const observe = (kind, on) =>
    setOptions({
      observe: KINDS.filter((each) => (each === kind ? on : kinds.includes(each))).join() || "none",
    });
  const shown = entries.filter((entry) => entry.kind === "reset" || passes(entry));
  return html`<div class="events">
    <div class="row wrap">
      ${KINDS.map((kind) => toggle(kind, kinds.includes(kind), (on) => observe(kind, on)))}
      <span class="end" />
      ${iconButton("pause", "Hold the log", () => setHeld(!held), { "aria-pressed": held })}
      ${iconButton("trash", "Clear the log", () => setEntries([]))}
    </div>
    <div class="row">
      <input
        type="search"
        aria-label="Filter events"
        placeholder="Filter by text"
        value=${text}
        onInput=${(/** @type {import("../ui/html.js").InputChange} */ event) => setText(event.currentTarget.value)}
      />
      <${Choice}
        label="Component to watch"
        value=${options.watch ?? ""}
        choices=${[["", "Any component"], ...Object.keys(definitions.components)]}
        choose=${(/** @type {string} */ watch) => setOptions({ watch })}
      />
    </div>
    ${
      options.entity &&
      html`<div class="row">
        ${toggle(`Only #${options.entity}`, Boolean(self), (on) => setOptions({ only: on ? "selected" : null }))}
      </div>`
    }
    ${refusal(problem)}
    ${shown.length === 0 && html`<p class="muted">Events appear here as they happen, the newest first.</p>`}
    <ol class="log" aria-label="Events">
      ${shown.map((entry) => html`<${Line} key=${entry.serial} entry=${entry} />`)}
    </ol>
  </div>`;
}

let serials = 0;

/** Most events of a busy world are never shown, so each is put into words only when needed. @param {Entry} entry */
const lineIn = (entry) => (entry.line ??= lineOf(entry.kind, entry.data));

/** @param {{entry: Entry}} props */
function Line({ entry }) {
  return useMemo(() => {
    const { tick, title, entity, who, detail } = lineIn(entry);
    return html`<li>
      <span class="muted">${tick}</span>
      <div>
        <b data-kind=${entry.kind}>${title}</b>
        ${entity !== null && html`<button class="link" onClick=${() => setOptions({ entity })}>${who}</button>`}
        <span>${detail}</span>
      </div>
    </li>`;
  }, [entry]);
}
