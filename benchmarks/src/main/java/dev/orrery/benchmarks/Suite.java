package dev.orrery.benchmarks;

/** Benchmarks that belong together. */
interface Suite {
  /** Runs them and prints their table. */
  void run(Jmh jmh) throws Exception;
}
