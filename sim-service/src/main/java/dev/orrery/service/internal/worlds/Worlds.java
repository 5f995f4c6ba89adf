package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.history.PastReader;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.TableRows;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.Read;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The interface through which controllers reach worlds. Only plain data goes in and out, most
 * results are futures, and a caller never blocks a world.
 */
public interface Worlds {
  /**
   * A newly created world, with warnings about parts of its spec that are valid but probably
   * mistakes.
   */
  record Created(WorldInfo world, List<String> warnings) {
    /** Converts this result to the reply for the client. */
    public Outcome toOutcome() {
      Map<String, @Nullable Object> body = world.describe();
      if (!warnings.isEmpty()) {
        body.put("warnings", warnings);
      }
      return new Outcome(true, body);
    }
  }

  /**
   * Throws if a new world's name is taken, or if it would exceed the limit on the number of worlds.
   */
  static void checkRoom(String name, boolean replace, boolean taken, int count, int maxWorlds) {
    if (taken && !replace) {
      throw nameTaken(name);
    }
    if (!taken && count >= maxWorlds) {
      throw new Problem(
          Problem.Kind.PAST_LIMIT,
          "There may be %d worlds. Delete one, or raise orrery.limits.worlds."
              .formatted(maxWorlds));
    }
  }

  /** Creates the exception for a name that is in use. */
  static WorldException nameTaken(String name) {
    return WorldException.conflict(
            "There is a world named '" + name + "'. Use another name, or add ?replace=true.")
        .within(List.of("name"));
  }

  /**
   * Builds a world and starts it. If that fails, the world that it would have replaced is kept.
   *
   * @param claim the request's Idempotency-Key, whose receipt is committed with the change, or
   *     null. It means the same in the other methods
   */
  CompletableFuture<Created> create(
      WorldDefinition definition, boolean replace, @Nullable Claim claim);

  /** Like {@link #create}, for a world that continues from a saved one. */
  CompletableFuture<Created> restore(
      SavedWorld saved, WorldDefinition definition, boolean replace, @Nullable Claim claim);

  /**
   * Captures a world's current state if the tick is null, and otherwise its state at the end of
   * that tick, including the writes before the next. Stages chained to the result may block.
   */
  CompletableFuture<SavedWorld> save(String world, @Nullable Long tick, Lease lease);

  /** Reads a range of a table's rows, once all rows up to the current tick are committed. */
  CompletableFuture<RowTable> table(String world, String table, TableRows.Range range);

  /** Runs a read against the state that a world had at the end of a retained tick. */
  <R> CompletableFuture<R> readAt(String world, long tick, Read<R> read, Lease lease);

  /** Creates a query over past ticks, once the bounds of its range are known. */
  interface Asking<R> {
    PastReader.Question<R> about(long from, long to, Lease lease);
  }

  /**
   * Runs a query over past ticks. The range defaults to the oldest retained tick through the
   * current one.
   */
  <R> CompletableFuture<R> ask(
      String world, @Nullable Long from, @Nullable Long to, Asking<R> asking, Lease lease);

  /**
   * Returns the oldest tick of a world that can still be read, or null if that cannot be determined
   * now. This may block on the database.
   */
  @Nullable Long keptFrom(WorldInfo world);

  /** Returns the sorted names of all worlds, without waiting for any world. */
  List<String> names();

  /** Describes all worlds, sorted by name. */
  CompletableFuture<List<WorldInfo>> list();

  /** Describes a world as of its last tick or write. */
  CompletableFuture<WorldInfo> describe(String world);

  /** Stops a world and deletes it. */
  CompletableFuture<WorldInfo> delete(String world);

  /**
   * Replays the rest of a journal whose replay differed, and leaves the world paused and writable.
   */
  CompletableFuture<Outcome> salvage(String world, @Nullable Claim claim);

  /** Changes how a world advances. */
  CompletableFuture<Control.Result> control(String world, Control control, @Nullable Claim claim);

  /** Applies a write between two ticks, and flushes. */
  CompletableFuture<Outcome> write(String world, Command command, @Nullable Claim claim);

  /** Applies a write that has no Idempotency-Key. */
  default CompletableFuture<Outcome> write(String world, Command command) {
    return write(world, command, null);
  }

  /**
   * Runs a function that reads a world, and applies the command that it returns, if any. Nothing
   * else can change the world in between.
   */
  CompletableFuture<Outcome> readThenWrite(String world, Function<World, @Nullable Command> decide);

  /**
   * Runs a read between two ticks.
   *
   * @param lease accounts for the memory of the result; null if the caller is code in this process,
   *     or keeps nothing large
   */
  <R> CompletableFuture<R> read(String world, Read<R> read, @Nullable Lease lease);

  /** Answers a read whose memory is not counted. */
  default <R> CompletableFuture<R> read(String world, Read<R> read) {
    return read(world, read, null);
  }

  /**
   * Runs a read and blocks for up to ten seconds for its result. Use it before slow work, because a
   * stage chained to the future of {@link #read} may run on the world's thread.
   */
  default <R> R awaitRead(String world, Read<R> read) {
    try {
      return read(world, read).orTimeout(10, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof TimeoutException
          ? new Problem(Problem.Kind.BUSY, "The world is in a long tick. Try again shortly.")
          : e;
    }
  }
}
