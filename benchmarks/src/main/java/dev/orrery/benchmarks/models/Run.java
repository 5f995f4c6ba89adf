package dev.orrery.benchmarks.models;

import java.util.List;

/** One run of a model, set up and ready for its first step. */
public interface Run {
  /**
   * An agent as it is now. Its velocity is zero unless it flies.
   *
   * @param kind its species, its state or its wealth
   */
  record Agent(int kind, double x, double y, double dx, double dy) {
    static Agent at(int kind, int x, int y) {
      return new Agent(kind, x, y, 0, 0);
    }

    /** One whose place is no part of the outcome. */
    static Agent of(int kind) {
      return at(kind, 0, 0);
    }
  }

  /** Gives every agent a turn. */
  void step();

  /** The agents that are alive. */
  List<Agent> agents();
}
