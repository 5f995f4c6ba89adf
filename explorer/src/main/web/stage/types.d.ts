/** What the page and the worker that paints for it say to each other. */

export type Role = "x" | "y" | "color" | "size" | "angle" | "label" | "lit" | "parent" | "related";

/** What to ask the service for, and how to read its answer. */
export interface Plan {
  parameters: import("../api/client.js").Parameters;
  fps: number;
  /** What each column of a frame holds. */
  roles: Role[];
  /** The columns of lengths count in this many parts of a world unit. */
  parts: number;
  /** Of all entities, where no column gives one. */
  color?: string;
  size?: number;
  /** The space, if it is bounded. */
  bounds?: Box;
  grid: boolean;
  hexagons: boolean;
}

/** A layer with one byte for each cell, in Base64. */
export interface Shades {
  width: number;
  height: number;
  min: number;
  max: number;
  cells: string;
}

export interface Box {
  left: number;
  bottom: number;
  right: number;
  top: number;
}

export type Order =
  | { type: "attach"; canvas: OffscreenCanvas }
  | { type: "resize"; width: number; height: number; ratio: number }
  | { type: "watch"; plan: Plan; url: string; headers: Record<string, string> }
  | { type: "show"; plan: Plan; text: string }
  | { type: "place"; x: number; y: number; scale: number }
  | { type: "rest" }
  | { type: "select"; id: number | null; follow: boolean }
  | { type: "pan"; dx: number; dy: number }
  | { type: "zoom"; factor: number; x?: number; y?: number }
  | { type: "fit" }
  | { type: "pick"; x: number; y: number };

export interface Painted {
  type: "painted";
  tick: number;
  total: number;
  shown: number;
  /** How many frames of the service have been painted so far. */
  frames: number;
  /** CSS pixels to a world unit. */
  scale: number;
  /** The point in the middle, and whether the user has put it there. */
  x: number;
  y: number;
  placed: boolean;
  /** The lowest and highest value of the layer in sight. */
  range?: number[];
}

export type Report =
  Painted | { type: "picked"; id: number | null } | { type: "refused"; detail: string };
