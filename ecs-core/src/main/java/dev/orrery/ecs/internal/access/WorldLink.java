package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.writes.CommandApplier;
import dev.orrery.ecs.internal.writes.Entities;
import dev.orrery.ecs.internal.writes.PendingCommands;

/** What a module needs that ties a world to a second one. */
public final class WorldLink {
  private final Storage storage;
  private final Entities entities;
  private final PendingCommands pending;
  private final CommandApplier commands;

  public WorldLink(
      Storage storage, Entities entities, PendingCommands pending, CommandApplier commands) {
    this.storage = storage;
    this.entities = entities;
    this.pending = pending;
    this.commands = commands;
  }

  /** Makes this the world's first id, so that its entities cannot pass for those of the other. */
  public void startIdsAt(long id) {
    storage.startAt(id);
  }

  /** Refuses the ids from {@code first} to before {@code end}, and says whose they are. */
  public void refuseIds(long first, long end, String explanation) {
    entities.addForeignIds(first, end, explanation);
  }

  /** Whether the entity has its id, and its spawn waits as a command. */
  public boolean isWaitingToSpawn(Entity entity) {
    return pending.isUnborn(entity.id());
  }

  /** Runs a step once the commands that wait now have been applied or dropped. Some must wait. */
  public void afterCommands(Runnable step) {
    commands.afterwards(step);
  }
}
