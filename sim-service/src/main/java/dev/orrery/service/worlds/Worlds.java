package dev.orrery.service.worlds;

import dev.orrery.service.commands.Command;
import dev.orrery.service.commands.Outcome;
import dev.orrery.service.commands.Read;
import dev.orrery.spec.model.WorldDefinition;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The one way by which routes reach worlds. Only plain data passes, and nothing blocks a world. */
public interface Worlds {
  /** A new world, and what in its spec is allowed but probably not meant. */
  record Created(WorldInfo world, List<String> warnings) {}

  /** Builds a world and starts it. If that fails, a world that it was to replace stays. */
  CompletableFuture<Created> create(WorldDefinition definition, boolean replace);

  /** All worlds by name. */
  CompletableFuture<List<WorldInfo>> list();

  /** A world as of its last tick or write. */
  CompletableFuture<WorldInfo> describe(String world);

  /** Stops a world and forgets it. */
  CompletableFuture<WorldInfo> delete(String world);

  /** Changes how a world advances. */
  CompletableFuture<Control.Result> control(String world, Control control);

  /** Applies a write between two ticks, and flushes. */
  CompletableFuture<Outcome> write(String world, Command command);

  /** Answers a read between two ticks. */
  <R> CompletableFuture<R> read(String world, Read<R> read);
}
