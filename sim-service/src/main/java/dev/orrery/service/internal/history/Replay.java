package dev.orrery.service.internal.history;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.World;
import dev.orrery.service.internal.commands.Command;
import dev.orrery.service.internal.commands.CommandFormat;
import dev.orrery.service.internal.commands.Outcome;
import dev.orrery.service.internal.store.Entry;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Plays a journal into a world, and checks that all comes out as it did the first time. */
final class Replay {
  /** The entry whose outcome is the world's checksum. */
  static final String CHECK = "{\"v\":1,\"op\":\"check\"}";

  private final Simulation simulation;
  private final World world;
  private long seq;

  /** A replay into a world that is as it was after this entry. */
  Replay(Simulation simulation, long seq) {
    this.simulation = simulation;
    this.world = simulation.world();
    this.seq = seq;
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

  void play(Entry entry) throws Mismatch {
    if (entry.seq() != seq + 1 || entry.tick() < world.getTick()) {
      throw new Mismatch("the journal lacks its entry " + (seq + 1));
    }
    advanceTo(entry.tick());
    String outcome;
    try {
      outcome =
          entry.text().equals(CHECK) ? world.checksum() : apply(CommandFormat.read(entry.text()));
    } catch (RuntimeException e) {
      throw new Mismatch(
          "the write %d, after tick %d, now fails (%s)"
              .formatted(entry.seq(), entry.tick(), e.getMessage()));
    }
    if (!outcome.equals(entry.outcome())) {
      throw new Mismatch(
          "the %s after tick %d gives '%s' where it gave '%s'"
              .formatted(
                  entry.text().equals(CHECK) ? "checksum" : "write " + entry.seq(),
                  entry.tick(),
                  outcome,
                  entry.outcome()));
    }
    seq++;
  }

  private String apply(Command command) {
    Supplier<Outcome> outcome = simulation.write(() -> command.applyTo(simulation));
    world.flush();
    return proof(world, outcome.get());
  }

  void advanceTo(long tick) throws Mismatch {
    try {
      while (world.getTick() < tick) {
        simulation.tick();
      }
    } catch (SystemFailedException e) {
      throw new Mismatch("tick %d now fails (%s)".formatted(e.getTick(), e.getMessage()));
    }
  }
}
