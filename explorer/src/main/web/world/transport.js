import { useEffect, useRef, useState } from "preact/hooks";
import { route, send } from "../api/client.js";
import { Problem } from "../api/problem.js";
import { count } from "../ui/format.js";
import { useLatest } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { icon, iconButton } from "../ui/icons.js";
import { Choice } from "../ui/parts.js";
import { RestartDialog } from "./restart-dialog.js";

/** @import { InputChange } from "../ui/html.js" */

const MOST_WAITING_STEPS = 8;
const PACES = [0.5, 1, 2, 5, 10, 20, 30, 60, 120, 250, 500, 1000];

/**
 * Play, pause, step, pace and restart.
 * @param {import("./world-page.js").Context & {run: (work: () => unknown) => Promise<boolean>}} props
 */
export function Transport({ run, ...context }) {
  const { world } = context;
  const [restarting, setRestarting] = useState(false);
  const [ticks, setTicks] = useState("1");
  const moving = world.status === "running" || world.status === "stepping";
  /** @param {string} verb @param {{ticks?: string}} [parameters] */
  const command = (verb, parameters) =>
    send("POST", route(["worlds", world.name, verb], parameters));
  function playOrPause() {
    steps.waiting = 0;
    run(() => command(moving ? "pause" : "resume"));
  }
  // A pause would cut short the step before it, so each step waits its turn.
  const steps = useRef({ last: Promise.resolve(true), waiting: 0 }).current;
  async function stepNow() {
    if (!/^[1-9]\d{0,6}$|^10{7}$/.test(ticks)) {
      throw Problem.mistake("A step is a whole number of ticks, from 1 to 10,000,000.");
    }
    await command("pause");
    await command("step", { ticks });
  }
  function step() {
    if (steps.waiting < MOST_WAITING_STEPS) {
      steps.waiting++;
      steps.last = steps.last.then(
        () =>
          steps.waiting > 0 &&
          run(stepNow).finally(() => (steps.waiting = Math.max(0, steps.waiting - 1))),
      );
    }
  }

  const keys = useLatest(
    new Map([
      [" ", playOrPause],
      [".", step],
    ]),
  );
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function onKeyDown(event) {
      const free = event.target === document.body || event.target instanceof HTMLCanvasElement;
      const act = keys.current.get(event.key);
      if (act && free && !event.ctrlKey && !event.metaKey && !event.altKey) {
        event.preventDefault();
        act();
      }
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  const paces = [...new Set([...PACES, world.tickRate])].sort((a, b) => a - b);
  /** @param {string} value */
  const setPace = (value) =>
    run(() => send("PATCH", route(["worlds", world.name]), { tickRate: Number(value) }));
  return html`<div class="transport" role="group" aria-label="Time">
    <button class="primary play" onClick=${playOrPause} title="Space">
      ${icon(moving ? "pause" : "play")} ${moving ? "Pause" : "Play"}
    </button>
    <div class="joined">
      <button onClick=${step} title="Full stop">${icon("step")} Step</button>
      <input
        type="number"
        min="1"
        aria-label="Ticks in a step"
        title="Ticks in a step"
        value=${ticks}
        onInput=${(/** @type {InputChange} */ event) => setTicks(event.currentTarget.value)}
      />
    </div>
    <${Choice}
      label="Pace"
      value=${`${world.tickRate}`}
      choices=${paces.map((pace) => [`${pace}`, `${pace} ticks/s`])}
      choose=${setPace}
    />
    ${iconButton("restart", "Restart with a seed", () => setRestarting(true))}
    <span class="clock">tick <b data-testid="tick">${count(world.tick)}</b></span>
    ${restarting && html`<${RestartDialog} ...${context} onClose=${() => setRestarting(false)} />`}
  </div>`;
}
