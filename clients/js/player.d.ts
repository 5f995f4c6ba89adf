/** The values that a view shows of one entity, by their names under `show`. */
export type Row = Record<string, any>;

/** An event that a rule has emitted to this player. */
export interface Emitted {
  tick: number;
  event: string;
  data: Record<string, any>;
}

/** `left` is final: the player has left, or its entity or its world is gone. */
export type Status = "connecting" | "open" | "left";

export interface JoinOptions {
  /** The player's name. Without it, only a `ticket` or a JWT can join. */
  name?: string;
  /** A ticket from before, which joins as the same player if it still holds. */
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
  /** Each view by its name, as a map from entity to row. They are there once the status is `open`. */
  readonly views: Record<string, Map<number, Row>>;
  /** Calls a rule, after all earlier calls, and gives what it has emitted to this player. */
  call(rule: string, args?: object): Promise<Emitted[]>;
  /** Despawns the player. */
  leave(): Promise<void>;
  /** Stops listening. The player stays until the world's `leaveAfter` has passed. */
  close(): void;
}

/** A request that the service has refused. */
export class Refusal extends Error {
  status: number;
}

/** Joins the world at a URL such as `/api/worlds/coins`, and follows it until the player has left. */
export function join(world: string, options?: JoinOptions): Promise<Player>;
