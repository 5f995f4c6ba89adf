package dev.orrery.benchmarks.models;

/** How a model is written. */
public enum Way {
  /** As YAML rules. */
  RULES,

  /** On plain Java arrays, with no framework. */
  ARRAYS,
  /** With MASON's schedule and neighbourhood lookups, and its fastest field for the job. */
  MASON,
  /** With MASON's fields, but with plain loops in place of its schedule and lookups. */
  LOOPS
}
