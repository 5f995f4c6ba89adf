/** The values that a view shows of one entity, by their names under `show`. */
export type Row = Record<string, any>;

/** An event that a rule has emitted to this player. */
export interface Emitted {
  tick: number;
  event: string;
  data: Record<string, any>;
}

/**
 * The last two are final. `left`: the player has left, or its entity or its world is gone.
 * `closed`: `close` was called, or newer streams of the same player have replaced this one.
 */
export type Status = "connecting" | "open" | "left" | "closed";

export interface JoinOptions {
  /** The player's name. Without it, only a `ticket` or a JWT can join. */
  name?: string;
  /** A ticket from before, which joins as the same player if it still holds. Otherwise `name` makes a new one. */
  ticket?: string;
  /** A JWT, or a write token, for a world that is not open to anyone. */
  token?: string;
  /** Called when the views have changed. */
  onChange?: () => void;
  onEmit?: (event: Emitted) => void;
  onStatus?: (status: Status) => void;
}

export interface Player {
  readonly entity: number;
  /** Keep it, for example in `sessionStorage`, to join again after a reload. */
  readonly ticket: string;
  readonly status: Status;
  /** The tick of the last change. */
  readonly tick: number;
  /** Each view by its name, as a map from entity to row. The stream fills them, a moment after a join or a call. */
  readonly views: Record<string, Map<number, Row>>;
  /** Calls a rule, after all earlier calls, and gives what it has emitted to this player. */
  call(rule: string, args?: object): Promise<Emitted[]>;
  /** Despawns the player. */
  leave(): Promise<void>;
  /** Stops listening. The player stays until the world's `leaveAfter` has passed. */
  close(): void;
}

/** A request that the service has refused. One that does not reach it fails as `fetch` does. */
export class Refusal extends Error {
  status: number;
}

/** Joins the world at a URL such as `/api/worlds/coins`, which must be whole in Node. It resolves once the stream is open. */
export function join(world: string, options?: JoinOptions): Promise<Player>;
