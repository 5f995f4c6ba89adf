/*
 * Streams are read with fetch, not EventSource: it can send the token in a header, shows why a
 * stream was refused, and holds the service back when the reader is slow.
 *
 * A browser opens six connections to a host, for all of its tabs together. So a stream stays open
 * only while it has one of a few seats, which are Web Locks. Without one it visits: it connects
 * for a moment, every second.
 */
import { EventParser } from "./event-parser.js";
import { Problem } from "./problem.js";

const SEATS = 3;
const VISIT_MILLIS = 150;
const RETRY_MILLIS = 1000;

/**
 * @typedef {object} Listener
 * @property {(events: import("./event-parser.js").StreamEvent[]) => void | Promise<void>} events
 * @property {(problem: Problem) => void} refused the stream is over: asking again would not help
 */

/**
 * Reads a stream until the signal, and goes on where it left off whenever it is cut.
 *
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {AbortSignal} signal
 * @param {Listener} listener
 * @param {{lastId?: string}} cursor where to resume; kept up to date
 */
export async function follow(url, headers, signal, listener, cursor = {}) {
  /** @param {boolean} seated */
  async function connect(seated) {
    const response = await fetch(url, {
      headers: cursor.lastId ? { ...headers, "Last-Event-ID": cursor.lastId } : headers,
      signal,
      cache: "no-store",
    });
    if (!response.ok || !response.body) {
      throw await Problem.of(response);
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    const parser = new EventParser();
    const leave = () => reader.cancel().catch(() => {});
    // A visit that ended before anything came would have been for nothing, unless it can be resumed.
    let [due, mayLeave] = [false, Boolean(cursor.lastId)];
    if (!seated) {
      setTimeout(() => {
        due = true;
        return mayLeave && parser.between && leave();
      }, VISIT_MILLIS);
    }
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const events = parser.take(piece.value);
      if (events.length > 0 && !signal.aborted) {
        cursor.lastId = events.findLast((event) => event.id)?.id ?? cursor.lastId;
        mayLeave = true;
        await listener.events(events);
        if (due) {
          await leave();
        }
      }
    }
  }

  while (!signal.aborted) {
    try {
      await withSeat(connect);
    } catch (failure) {
      if (failure instanceof Problem && !failure.passing && !signal.aborted) {
        return listener.refused(failure);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
  }
}

/** @param {(seated: boolean) => Promise<void>} work */
async function withSeat(work) {
  // Only a secure context has locks.
  if (!navigator.locks) {
    return work(true);
  }
  for (let seat = 0; seat < SEATS; seat++) {
    const worked = await navigator.locks.request(
      `orrery.stream.${seat}`,
      { ifAvailable: true },
      async (lock) => lock && work(true).then(() => true),
    );
    if (worked) {
      return;
    }
  }
  return work(false);
}
