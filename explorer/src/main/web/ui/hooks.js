import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Cell } from "../api/cell.js";
import { connected, tokenWanted, writes } from "../api/client.js";
import { Problem } from "../api/problem.js";

const AFTER_REFUSAL_MILLIS = 5000;
const AFTER_SILENCE_MILLIS = 1000;

/** Whether the page should ask the service for anything: it is in sight, and not locked out. */
export const awake = new Cell(!document.hidden);
const checkAwake = () => awake.set(!document.hidden && !tokenWanted.get());
document.addEventListener("visibilitychange", checkAwake);
tokenWanted.listen(checkAwake);

/** False inside a panel that lies behind another. It keeps its state, and loads nothing. */
export const InSight = createContext(true);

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
 * @param {unknown} [version] when it changes, the next load comes at once, and what was loaded stays until then
 * @returns {{data?: T, problem?: Problem, last?: T}} `last` may be of earlier inputs
 */
export function usePoll(load, inputs, everyMillis, version) {
  const key = useMemo(() => ({}), inputs);
  const [state, setState] = useState(/** @type {{key?: {}, data?: T, problem?: Problem}} */ ({}));
  const latestLoad = useLatest(load);
  const inSight = useContext(InSight);
  const isAwake = useCell(awake) && inSight;
  const hurry = useRef(() => {});
  useEffect(() => hurry.current(), [version]);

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
    hurry.current = () => {
      if (!outdated && !loading && !stopped) {
        clearTimeout(timer);
        timer = window.setTimeout(run, 30);
      }
      outdated = true;
    };
    const stopListening = writes.listen(hurry.current);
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
  // That the service did not answer is no news once it answers again.
  useEffect(
    () =>
      connected.listen(() =>
        setState((now) => (connected.get() && now.problem?.status === 0 ? {} : now)),
      ),
    [],
  );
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
      problem.asked = true;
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

/** Takes the files that are dropped anywhere on the page.
 * @param {(files: File[]) => void} take @returns {boolean} whether some are held over it */
export function useDrop(take) {
  const [over, setOver] = useState(false);
  const latestTake = useLatest(take);
  useLayoutEffect(() => {
    const listening = new AbortController();
    /** @param {DragEvent} event */
    function onDrag(event) {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
        event.stopPropagation();
        setOver(event.type === "dragover");
        if (event.type === "drop") {
          latestTake.current([...event.dataTransfer.files]);
        }
      }
    }
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      document.addEventListener(type, onDrag, { signal: listening.signal, capture: true });
    }
    return () => listening.abort();
  }, []);
  return over;
}
