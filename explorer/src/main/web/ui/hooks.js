import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Cell } from "../api/cell.js";
import { tokenWanted, writes } from "../api/client.js";
import { Problem } from "../api/problem.js";

const AFTER_REFUSAL_MILLIS = 5000;
const AFTER_SILENCE_MILLIS = 1000;

/** Whether the page should ask the service for anything: it is in sight, and not locked out. */
export const awake = new Cell(!document.hidden);
const checkAwake = () => awake.set(!document.hidden && !tokenWanted.get());
document.addEventListener("visibilitychange", checkAwake);
tokenWanted.listen(checkAwake);

/** @template T @param {Cell<T>} cell */
export function useCell(cell) {
  const [, refresh] = useState({});
  useLayoutEffect(() => cell.listen(() => refresh({})), [cell]);
  return cell.get();
}

/** A reference to the value of the latest render. @template T @param {T} value */
export function useLatest(value) {
  const reference = useRef(value);
  reference.current = value;
  return reference;
}

/**
 * Loads something over and over while the page is awake, and at once after a write. A slow load
 * is repeated less often, so that watching a large world costs it little.
 *
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} inputs when one changes, what was loaded no longer counts
 * @param {number} everyMillis
 * @returns {{data?: T, problem?: Problem, last?: T}} `last` may be of earlier inputs
 */
export function usePoll(load, inputs, everyMillis) {
  const key = useMemo(() => ({}), inputs);
  const [state, setState] = useState(/** @type {{key?: {}, data?: T, problem?: Problem}} */ ({}));
  const latestLoad = useLatest(load);
  const isAwake = useCell(awake);

  useEffect(() => {
    if (!isAwake) {
      return undefined;
    }
    let [stopped, loading, outdated, timer] = [false, false, false, 0];
    async function run() {
      [loading, outdated] = [true, false];
      const start = performance.now();
      let wait = everyMillis;
      let result;
      try {
        result = { data: await latestLoad.current() };
      } catch (problem) {
        if (!(problem instanceof Problem)) {
          throw problem;
        }
        result = problem.passing ? undefined : { problem };
        wait = problem.passing ? AFTER_SILENCE_MILLIS : AFTER_REFUSAL_MILLIS;
      }
      loading = false;
      if (!stopped) {
        if (result) {
          setState({ key, ...result });
        }
        const rest = Math.min(AFTER_REFUSAL_MILLIS, 4 * (performance.now() - start));
        timer = window.setTimeout(run, outdated ? 0 : Math.max(wait, rest));
      }
    }
    const stopListening = writes.listen(() => {
      if (!outdated && !loading) {
        clearTimeout(timer);
        timer = window.setTimeout(run, 30);
      }
      outdated = true;
    });
    run();
    return () => {
      stopped = true;
      clearTimeout(timer);
      stopListening();
    };
  }, [key, isAwake, everyMillis]);

  return { ...(state.key === key && state), last: state.data };
}

/** Runs what the user asked for, and keeps the reason if it is refused. */
export function useAction() {
  const [state, setState] = useState(/** @type {{busy?: boolean, problem?: Problem}} */ ({}));
  /** @param {() => unknown} work @returns {Promise<boolean>} whether it was done */
  async function run(work) {
    setState({ busy: true });
    try {
      await work();
      setState({});
      return true;
    } catch (problem) {
      if (!(problem instanceof Problem)) {
        setState({});
        throw problem;
      }
      setState({ problem });
      return false;
    }
  }
  return { ...state, run, clear: () => setState({}) };
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => void (document.title = title), [title]);
}
