package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds entities that must be alive, and explains why one is not. */
public final class Entities {
  /** The ids from {@code first} to before {@code end}, which another world gives out. */
  private record ForeignIds(long first, long end, String explanation) {}

  private final ThreadGuard guard;
  private final Storage storage;
  private final PendingCommands pending;
  private final List<ForeignIds> foreign = new ArrayList<>();

  public Entities(ThreadGuard guard, Storage storage, PendingCommands pending) {
    this.guard = guard;
    this.storage = storage;
    this.pending = pending;
  }

  /** The location of an entity that must be alive to read this of it. */
  public long locate(long id, String what) {
    guard.checkThread();
    long location = storage.locations.get(id);
    if (location == Locations.NOWHERE) {
      throw dead("read " + what + " of", id);
    }
    return location;
  }

  /** The refusal of an operation on an entity that is not alive. */
  WorldException dead(String operation, long id) {
    String reason = explanationOfForeign(id);
    if (reason != null) {
      return refusal(operation, id, reason);
    } else if (pending.isUnborn(id)) {
      return refusal(operation, id, "it is not there until the running system or query ends.");
    } else if (id >= storage.firstId() && id < storage.nextId()) {
      return refusal(operation, id, "it was despawned. Check world.contains(entity) first.");
    }
    return refusal(operation, id, "this world never spawned it.");
  }

  public static WorldException missing(String component, long id) {
    return refusal(
        "read " + component + " of", id, "it has none. Use getOrNull, or check contains first.");
  }

  private static WorldException refusal(String operation, long id, String reason) {
    return new WorldException(
        WorldException.Kind.NOT_FOUND, "Cannot " + operation + " entity " + id + ": " + reason);
  }

  /** Says which world a range of ids belongs to, in the refusals of any of them. */
  public void addForeignIds(long first, long end, String explanation) {
    foreign.add(new ForeignIds(first, end, explanation));
  }

  /** Refuses another world's entity even where a dead one would be passed over. */
  void checkNotForeign(String operation, long id) {
    if (explanationOfForeign(id) != null) {
      throw dead(operation, id);
    }
  }

  private @Nullable String explanationOfForeign(long id) {
    for (int i = 0; i < foreign.size(); i++) {
      if (id >= foreign.get(i).first && id < foreign.get(i).end) {
        return foreign.get(i).explanation;
      }
    }
    return null;
  }
}
