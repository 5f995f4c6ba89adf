import { useEffect, useState } from "preact/hooks";
import { forkWorld } from "../experiment/fork.js";
import { useOption } from "../ui/address.js";
import { count } from "../ui/format.js";
import { useLatest } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";

/** @import { World } from "../api/types.js" */
/** @typedef {(tick: number | null) => void} GoTo null is the present */

const MOST_MOVES_A_SECOND = 20;

/** The kept tick that the address names, if any, and how to go to another.
 * @param {World} world @param {import("../ui/address.js").Options} options @returns {[number | undefined, GoTo]} */
export function usePastTick({ tick, keptFrom }, options) {
  const [text, setText] = useOption(options, "tick");
  const wanted =
    /^\d+$/.test(text) && typeof keptFrom === "number" ? Math.max(keptFrom, Number(text)) : tick;
  return [
    wanted < tick ? wanted : undefined,
    (next) => setText(next === null || next >= tick ? "" : `${next}`),
  ];
}

/** Winds the page back. The world itself goes on as it was.
 * @param {import("../world/world-page.js").Context & {goTo: GoTo, run: (work: () => unknown) => unknown}} props */
export function Timeline({ world, options, at, goTo, run }) {
  const { tick, keptFrom, tickRate } = world;
  const [replaying, setReplaying] = useState(false);
  const past = at !== undefined;
  const stride = Math.ceil(tickRate / MOST_MOVES_A_SECOND);
  const advance = useLatest(() => goTo((at ?? tick) + stride));
  useEffect(() => {
    if (!past) {
      setReplaying(false);
    }
    const timer =
      replaying && past
        ? setInterval(() => advance.current(), (1000 * stride) / tickRate)
        : undefined;
    return () => clearInterval(timer);
  }, [replaying, past, tickRate]);
  if (typeof keptFrom !== "number") {
    return null;
  }
  const shown = at ?? tick;
  /** @param {import("../ui/html.js").InputChange} event */
  function onInput({ currentTarget }) {
    setReplaying(false);
    goTo(currentTarget.valueAsNumber);
  }
  const idle = { disabled: !past };
  return html`<section class=${past ? "timeline past" : "timeline"} aria-label="Timeline">
    ${
      replaying
        ? iconButton("pause", "Stop the replay", () => setReplaying(false))
        : iconButton("play", "Play from here", () => setReplaying(true), idle)
    }
    <input
      type="range"
      aria-label="Tick to show"
      title="Drag to see the past"
      min=${keptFrom}
      max=${tick}
      value=${shown}
      disabled=${tick === keptFrom}
      style=${{ "--filled": `${(100 * (shown - keptFrom)) / Math.max(1, tick - keptFrom)}%` }}
      onInput=${onInput}
    />
    <span class="number">${past ? `tick ${count(shown)}` : "now"}</span>
    ${iconButton("step", "Return to the present", () => goTo(null), idle)}
    ${iconButton("fork", "Fork from here", () => run(() => forkWorld(world.name, { tick: at }, options)))}
  </section>`;
}
