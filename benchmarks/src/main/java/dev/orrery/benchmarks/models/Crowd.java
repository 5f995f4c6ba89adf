package dev.orrery.benchmarks.models;

import java.util.stream.Stream;
import sim.engine.SimState;
import sim.engine.Steppable;
import sim.util.Bag;

/** Agents of one kind, which each step gives a turn in a random order. */
@SuppressWarnings("serial") // Nothing here is checkpointed.
final class Crowd {
  /** One of them. Whoever finds it dead leaves it out from then on. */
  abstract static class Member implements Steppable {
    boolean dead;
    private final Crowd crowd;

    Member(Crowd crowd) {
      this.crowd = crowd;
    }

    abstract void act();

    abstract Run.Agent describe();

    /** Scheduling itself once at a time is cheaper than a repeat, which takes a lock. */
    @Override
    public final void step(SimState state) {
      if (!dead) {
        act();
      }
      if (!dead) {
        state.schedule.scheduleOnce(this, crowd.ordering);
      }
    }
  }

  private final SimState state;
  private final int ordering;
  private final boolean loops;
  private final Bag members = new Bag();

  /**
   * No agents yet.
   *
   * @param ordering its place among the crowds of a step
   * @param loops whether the agents are a bag that is shuffled, and not on the schedule
   */
  Crowd(SimState state, int ordering, boolean loops) {
    this.state = state;
    this.ordering = ordering;
    this.loops = loops;
    if (loops) {
      state.schedule.scheduleRepeating(same -> giveTurns(), ordering, 1);
    }
  }

  /** Adds one, whose first turn is in the next step. */
  void add(Member member) {
    if (loops) {
      members.add(member);
    } else {
      state.schedule.scheduleOnce(member, ordering);
    }
  }

  private void giveTurns() {
    members.shuffle(state.random);
    // Backwards, so that a removal swaps in one that has had its turn or was just born.
    for (int i = members.numObjs - 1; i >= 0; i--) {
      Member member = (Member) members.objs[i];
      if (!member.dead) {
        member.act();
      }
      if (member.dead) {
        members.remove(i);
      }
    }
  }

  static Stream<Run.Agent> describe(Bag bag) {
    return Stream.of(bag.toArray()).map(member -> ((Member) member).describe());
  }
}
