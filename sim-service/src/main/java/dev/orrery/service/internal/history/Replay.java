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

/** Plays a journal into a world, and checks that all comes out as it did the first time. */
final class Replay {

  private final Simulation simulation;
  private final World world;
  private final Differences differences;
  private final Upgrades upgrades;
  private long seq;

  /** Hears of each write before the flush that follows it. */
  Consumer<JournalEntry> afterWrite = entry -> {};

  /** The versions of the modules under which the next entry was made. */
  private Map<String, Integer> versions;

  /** The names of the inputs that the journal has for the next tick. */
  private Set<String> inputs = Set.of();

  /**
   * Hears of what does not go as the journal says. Unless it is overridden, a method ends the
   * replay.
   */
  interface Differences {
    /** Ends the replay at the first. */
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

  /** A replay into a world that is as it was after this entry. */
  Replay(Simulation simulation, long seq, Differences differences) {
    this.differences = differences;
    this.simulation = simulation;
    this.world = simulation.world();
    this.seq = seq;
    this.upgrades = world.access().upgrades();
    this.versions = upgrades.restoredVersions();
  }

  /** The replay has not gone as the journal says. */
  static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1;

    Mismatch(String message) {
      super(message, null, false, false);
    }
  }

  /** What a write came to, without the wording of its reply, which a release may change. */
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

  /** The last entry that the world has. */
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
      // The write itself stands.
      differences.tickFails(entry.tick(), String.valueOf(inObserver.getMessage()));
    } catch (RuntimeException e) {
      differences.refused(entry, String.valueOf(e.getMessage()));
    }
    seq = entry.seq();
  }

  /** All entries up to this one should have been played. */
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
   * The values in a write are of its time, and so are converted. What a rule writes, it works out
   * now.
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
    // A tick that fails is counted, so this ends. Only a flush before it can fail without that.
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
