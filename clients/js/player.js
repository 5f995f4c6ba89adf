/** Plays in an Orrery world, from a browser or from Node. `player.d.ts` describes it. */

/** @import { JoinOptions, Row, Status } from "./player.d.ts" */

const MAX_WAITING_CALLS = 64;
const FIRST_RETRY_MILLIS = 250;
const LAST_RETRY_MILLIS = 5000;
/** The service sends a heartbeat far more often, so a stream this silent is broken. */
const SILENCE_MILLIS = 45_000;
const CALL_MILLIS = 10_000;

export class Refusal extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.name = "Refusal";
    this.status = status;
  }
}

/** @param {string} url @param {string | undefined} bearer @param {RequestInit} init */
async function send(url, bearer, init) {
  const headers = new Headers(init.body ? { "Content-Type": "application/json" } : {});
  if (bearer) {
    headers.set("Authorization", `Bearer ${bearer}`);
  }
  const response = await fetch(url, { ...init, headers, cache: "no-store" });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.detail ?? `The status is ${response.status}.`);
  }
  return response;
}

/** @type {typeof import("./player.d.ts").join} */
export async function join(url, options = {}) {
  const world = url.replace(/\/$/, "");
  const { name, token, ticket } = options;
  const query = token && ticket ? `?ticket=${encodeURIComponent(ticket)}` : "";
  const response = await send(`${world}/players${query}`, token ?? ticket, {
    method: "POST",
    body: JSON.stringify({ name }),
  });
  const joined = await response.json();
  return new Promise((resolve) => {
    /** @type {Player} */
    const player = new Player(world, joined, options, () => resolve(player));
  });
}

class Player {
  /** @type {Status} */
  status = "connecting";
  tick = 0;
  /** @type {Record<string, Map<number, Row>>} */
  views = Object.create(null);
  #url;
  #options;
  #onSettled;
  #closed = false;
  #connection = new AbortController();
  /** Calls go one after another, or a key's release could overtake its press. @type {Promise<unknown>} */
  #lastCall = Promise.resolve();
  #waitingCalls = 0;

  /**
   * @param {string} world
   * @param {{entity: number, ticket: string}} joined
   * @param {JoinOptions} options
   * @param {() => void} onSettled is called once its stream has opened, or never will
   */
  constructor(world, { entity, ticket }, options, onSettled) {
    this.#onSettled = onSettled;
    this.entity = entity;
    this.ticket = ticket;
    this.#url = `${world}/play`;
    this.#options = options;
    this.#follow();
  }

  /** @param {string} rule @param {object} args */
  async call(rule, args = {}) {
    if (this.#waitingCalls >= MAX_WAITING_CALLS) {
      throw new Refusal(429, "Too many calls are waiting. Call less often.");
    }
    const body = JSON.stringify(args);
    const call = this.#lastCall.then(async () => {
      const url = `${this.#url}/${encodeURIComponent(rule)}`;
      const signal = AbortSignal.timeout(CALL_MILLIS);
      return (await (await send(url, this.ticket, { method: "POST", body, signal })).json())
        .emitted;
    });
    this.#waitingCalls++;
    this.#lastCall = call.catch(() => {}).then(() => this.#waitingCalls--);
    return call;
  }

  async leave() {
    await send(this.#url, this.ticket, { method: "DELETE" });
    this.#end("left");
  }

  close() {
    this.#end("closed");
  }

  /** @param {Status} status */
  #end(status) {
    this.#setStatus(status);
    this.#closed = true;
    this.#connection.abort();
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (this.status !== status && !this.#closed) {
      this.status = status;
      this.#onSettled();
      setTimeout(() => this.#options.onStatus?.(status));
    }
  }

  async #follow() {
    for (let wait = FIRST_RETRY_MILLIS; !this.#closed;) {
      const began = Date.now();
      try {
        await this.#read();
      } catch (failure) {
        if (failure instanceof Refusal && failure.status === 401) {
          this.#end("left");
        }
      }
      if (!this.#closed) {
        this.#setStatus("connecting");
        const lasted = Date.now() - began > LAST_RETRY_MILLIS;
        wait = lasted ? FIRST_RETRY_MILLIS : Math.min(2 * wait, LAST_RETRY_MILLIS);
        await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random())));
      }
    }
  }

  /** Reads one stream to its end. It uses fetch, as an EventSource can neither send a header nor tell a status. */
  async #read() {
    const connection = (this.#connection = new AbortController());
    const response = await send(this.#url, this.ticket, { signal: connection.signal });
    const pieces = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; pieces;) {
      const silence = setTimeout(() => connection.abort(), SILENCE_MILLIS);
      const { done, value } = await pieces.read().finally(() => clearTimeout(silence));
      if (done) {
        return;
      }
      const events = (rest + value).split("\n\n");
      rest = events.pop() ?? "";
      if (events.filter((event) => this.#apply(event)).length > 0) {
        // Callbacks come after join has returned, and one that throws cannot break the stream.
        setTimeout(() => this.#options.onChange?.());
      }
    }
  }

  /** Tells whether the views have changed. @param {string} text */
  #apply(text) {
    const [, name, json] = text.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
    const data = json && JSON.parse(json);
    if (name === "reset") {
      this.tick = data.tick;
      this.views = Object.create(null);
      Object.keys(data.views).forEach((view) => (this.views[view] = new Map()));
      this.#setStatus("open");
    } else if (name === "delta") {
      this.tick = data.tick;
      applyDelta(this.views[data.view], data);
    } else if (name === "emit") {
      setTimeout(() => this.#options.onEmit?.(data));
    } else if (name === "closed" && ["left", "deleted", "replaced"].includes(data.reason)) {
      this.#end(data.reason === "replaced" ? "closed" : "left");
    }
    return name === "reset" || name === "delta";
  }
}

/** @param {Map<number, Row>} view @param {{ids: number[], columns: Record<string, any[]>, gone: number[]}} delta */
function applyDelta(view, { ids, columns, gone }) {
  gone.forEach((id) => view.delete(id));
  const named = Object.entries(columns);
  ids.forEach((id, row) =>
    view.set(id, Object.fromEntries(named.map(([name, values]) => [name, values[row]]))),
  );
}
