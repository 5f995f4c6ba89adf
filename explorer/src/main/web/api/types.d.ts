/** The replies of the service, as far as the explorer reads them. */

import type { Verbatim } from "./json.js";

/** A whole number past 2^53 is a bigint, and a number that was read for editing is verbatim. */
export type Value =
  null | boolean | number | bigint | Verbatim | string | Value[] | { [key: string]: Value };

/** A type's name, or the types of its fields. */
export type Type = string | { [field: string]: Type };

export interface World {
  name: string;
  description: string;
  status: string;
  tick: number;
  time: number;
  tickRate: number;
  seed: number;
  entityCount: number;
  /** The oldest tick that can be read, if the service keeps a past. */
  keptFrom?: number | null;
  error: { tick: number; system: string | null; message: string } | null;
}

export interface Example {
  name: string;
  description: string;
}

export interface Rule {
  name: string;
  enabled?: boolean;
  every?: number;
  observe?: string[];
  args?: Record<string, Type>;
  [key: string]: unknown;
}

export interface Group {
  with?: string[];
  without?: string[];
  where?: string | null;
}

export interface Space {
  component?: string;
  size?: number[];
  grid?: boolean;
  neighbours?: number;
}

export type View = Partial<
  Record<"color" | "size" | "heading" | "label" | "ground", string | number>
>;

export interface Range {
  min: number;
  max: number;
  step?: number;
}

export interface Spec {
  space?: Space;
  view?: View & { sliders?: Record<string, Range> };
  layers?: Record<string, string>;
  tables?: Record<string, unknown>;
  components?: Record<string, Type>;
  resources?: Record<string, Value>;
  prefabs?: Record<string, unknown>;
  groups?: Record<string, Group>;
  rules?: Rule[];
  probes?: Record<string, string>;
  [key: string]: unknown;
}

/** What a world is made of, apart from its entities. */
export interface Definitions {
  spec: Spec;
  /** Those of modules too, which a spec leaves out. */
  components: Record<string, Type>;
  graphs: string[];
  hasTrees: boolean;
}

export interface Entity {
  id: number;
  key?: string;
  components: Record<string, Value>;
}

export interface Matches {
  total: number;
  entities: Entity[];
  next: number | null;
}

export interface TreeRow {
  id: number;
  key?: string | null;
  name?: string | null;
  depth: number;
  hasChildren: boolean;
  expanded: boolean;
}

export interface System {
  name: string;
  kind: string;
  meanMicros: number;
  matched?: number | null;
  skipped?: number | null;
  lastSkip?: string | null;
}

export interface Table {
  columns: string[];
  rows: Value[][];
}

export interface Sweep {
  name: string;
  status: string;
  total: number;
  done: number;
  failed: number;
  asked?: Record<string, any>;
}

export interface Change {
  tick: number;
  value: Value;
  old: Value;
  by: { kind: string; name: string; caller?: string };
}
