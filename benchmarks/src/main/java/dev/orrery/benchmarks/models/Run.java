package dev.orrery.benchmarks.models;

import java.util.List;

/** One run of a model, set up and ready for its first step. */
public interface Run {
  /** An agent as it is now. Its velocity is zero unless it flies. */
  record Agent(int kind, double x, double y, double dx, double dy) {}

  /** Gives every agent a turn. */
  void step();

  /** The agents that are alive. */
  List<Agent> agents();
}
