package dev.orrery.service.internal.history;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.Upgrades;
import dev.orrery.service.internal.store.JournalEntry;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.CommandFormat;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.PlayerCommand;
import dev.orrery.spec.internal.commands.RuleCommand;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies journal entries to a simulation, runs the ticks between them, and verifies that each
 * result matches the recorded one. Differences are reported to a {@link Differences} handler. It is
 * not thread-safe.
 */
final class Replay {

  private final Simulation simulation;
  private final World world;
  private final Differences differences;
  private final Upgrades upgrades;
  private long seq;

  /** Called for each write, before the flush that follows it. */
  Consumer<JournalEntry> afterWrite = entry -> {};

  /** The versions of the modules under which the next entry was made. */
  private Map<String, Integer> versions;

  /** The names of the inputs that the journal has for the next tick. */
  private Set<String> inputs = Set.of();

  /**
   * Handles differences between a replay and the journal. The default methods abort the replay by
   * throwing {@link Mismatch}.
   */
  interface Differences {
    /** Aborts the replay at the first difference. */
    Differences NONE_ALLOWED = new Differences() {};

    default void lacks(long seq, long count) throws Mismatch {
      throw new Mismatch("the journal lacks its entry " + seq);
    }

    default void refused(JournalEntry entry, String why) throws Mismatch {
      throw new Mismatch(
          "the write %d, after tick %d, now fails (%s)".formatted(entry.seq(), entry.tick(), why));
    }

    default void differs(JournalEntry entry, String outcome) throws Mismatch {
      String what = entry.text().equals(JournalNotes.CHECK) ? "checksum" : "write " + entry.seq();
      throw new Mismatch(
          "the %s after tick %d gives '%s' where it gave '%s'"
              .formatted(what, entry.tick(), outcome, entry.outcome()));
    }

    default void tickFails(long tick, String why) throws Mismatch {
      throw new Mismatch("tick %d now fails (%s)".formatted(tick, why));
    }
  }

  /** Creates a replay for a simulation that already includes the entries up to {@code seq}. */
  Replay(Simulation simulation, long seq, Differences differences) {
    this.differences = differences;
    this.simulation = simulation;
    this.world = simulation.world();
    this.seq = seq;
    this.upgrades = world.access().upgrades();
    this.versions = upgrades.restoredVersions();
  }

  /** Thrown when a replay differs from the journal. */
  static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1;

    Mismatch(String message) {
      super(message, null, false, false);
    }
  }

  /**
   * Summarises the result of a write, for comparison during a replay. It leaves out the wording of
   * the reply, which a release may change.
   */
  static String proof(World world, Outcome outcome) {
    StringBuilder proof = new StringBuilder("entities ").append(world.getEntityCount());
    if (outcome.body() instanceof Map<?, ?> reply) {
      if (reply.get("ids") instanceof List<?> ids
          && !ids.isEmpty()
          && ids.get(0) instanceof Entity first) {
        proof.append(", first id ").append(first.id());
      }
      if (reply.get("matched") instanceof Number matched) {
        proof.append(", matched ").append(matched.longValue());
      }
    }
    return proof.toString();
  }

  /** Returns the sequence number of the last entry that has been applied. */
  long seq() {
    return seq;
  }

  void play(JournalEntry entry) throws Mismatch {
    expectUpTo(entry.tick() < world.getTick() ? entry.seq() : entry.seq() - 1);
    advanceTo(entry.tick());
    try {
      String outcome = outcomeOf(entry);
      if (!outcome.equals(entry.outcome())) {
        differences.differs(entry, outcome);
      }
    } catch (SystemFailedException inObserver) {
      // An observer failed, but the write itself has taken effect.
      differences.tickFails(entry.tick(), String.valueOf(inObserver.getMessage()));
    } catch (RuntimeException e) {
      differences.refused(entry, String.valueOf(e.getMessage()));
    }
    seq = entry.seq();
  }

  /** Reports missing entries if the replay has not reached {@code lastSeq}. */
  void expectUpTo(long lastSeq) throws Mismatch {
    if (seq < lastSeq) {
      differences.lacks(seq + 1, lastSeq - seq);
    }
  }

  private String outcomeOf(JournalEntry entry) {
    Map<String, @Nullable Object> recorded = JournalNotes.readInputs(entry.text());
    Map<String, Integer> upgraded = JournalNotes.readModules(entry.text());
    if (recorded != null) {
      world.access().replayInputs(recorded);
      inputs = recorded.keySet();
    } else if (upgraded != null) {
      versions = upgraded;
    } else if (!entry.text().equals(JournalNotes.CHECK)) {
      return apply(entry);
    } else if (upgrades.keepsChecksums(versions)) {
      return world.checksum();
    }
    return entry.outcome();
  }

  /**
   * Applies a command, and upgrades its values from the module versions that it was written under.
   * Rule and player commands compute their values now, so those are not upgraded.
   */
  private Supplier<Outcome> applyAsWritten(Command command) {
    if (command instanceof Command.Sequence sequence) {
      Supplier<Outcome> last = () -> Outcome.EMPTY;
      for (Command part : sequence.commands()) {
        last = applyAsWritten(part);
      }
      return last;
    }
    return upgrades.asWrittenUnder(
        command instanceof RuleCommand || command instanceof PlayerCommand ? Map.of() : versions,
        () -> command.applyTo(simulation));
  }

  private String apply(JournalEntry entry) {
    List<SystemFailedException> failures = new ArrayList<>(0);
    Supplier<Outcome> outcome =
        CommandFormat.read(entry.text())
            .runOn(
                simulation,
                (part, first) -> {
                  Supplier<Outcome> shown = simulation.writeMore(() -> applyAsWritten(part));
                  afterWrite.accept(entry);
                  try {
                    world.flush();
                  } catch (SystemFailedException e) {
                    failures.add(e);
                  }
                  return shown;
                });
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return proof(world, outcome.get());
  }

  void advanceTo(long tick) throws Mismatch {
    // A tick that fails still advances the counter, so this loop ends. Only the flush before a tick
    // can fail without advancing it, and the replay aborts if the next attempt fails too.
    for (boolean stuck = false; world.getTick() < tick; ) {
      long before = world.getTick();
      try {
        simulation.tick();
      } catch (SystemFailedException e) {
        (stuck ? Differences.NONE_ALLOWED : differences)
            .tickFails(e.getTick(), String.valueOf(e.getMessage()));
      }
      stuck = world.getTick() == before;
      if (!stuck) {
        checkInputs();
      }
    }
  }

  private void checkInputs() throws Mismatch {
    for (String read : world.access().lastInputs().keySet()) {
      if (!inputs.contains(read)) {
        differences.tickFails(
            world.getTick(), "it reads the input '" + read + "', which it did not then");
      }
    }
    inputs = Set.of();
  }
}
