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

/** The one way by which routes reach worlds. Only plain data passes, and nothing blocks a world. */
public interface Worlds {
  /** A new world, and what in its spec is allowed but probably not meant. */
  record Created(WorldInfo world, List<String> warnings) {
    /** The reply that tells of it. */
    public Outcome toOutcome() {
      Map<String, @Nullable Object> body = world.describe();
      if (!warnings.isEmpty()) {
        body.put("warnings", warnings);
      }
      return new Outcome(true, body);
    }
  }

  /** Refuses a new world whose name is taken, or that would be one too many. */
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

  /** The refusal of a name that is in use. */
  static WorldException nameTaken(String name) {
    return WorldException.conflict(
            "There is a world named '" + name + "'. Use another name, or add ?replace=true.")
        .within(List.of("name"));
  }

  /**
   * Builds a world and starts it. If that fails, a world that it was to replace stays.
   *
   * @param claim here and below, the Idempotency-Key whose receipt is committed with it, or null
   */
  CompletableFuture<Created> create(
      WorldDefinition definition, boolean replace, @Nullable Claim claim);

  /** Like {@link #create}, for a world that goes on from a saved one. */
  CompletableFuture<Created> restore(
      SavedWorld saved, WorldDefinition definition, boolean replace, @Nullable Claim claim);

  /** A world now, or just before the tick after a kept one. What follows it may block. */
  CompletableFuture<SavedWorld> save(String world, @Nullable Long tick, Lease lease);

  /** Some rows of a table, once all up to the present tick are stored. */
  CompletableFuture<RowTable> table(String world, String table, TableRows.Range range);

  /** A read as it would have been answered at the end of a kept tick. */
  <R> CompletableFuture<R> readAt(String world, long tick, Read<R> read, Lease lease);

  /** Makes a question about the ticks in a range. */
  interface Asking<R> {
    PastReader.Question<R> about(long from, long to, Lease lease);
  }

  /** Answers a question about the past: by default, from the oldest kept tick to the present. */
  <R> CompletableFuture<R> ask(
      String world, @Nullable Long from, @Nullable Long to, Asking<R> asking, Lease lease);

  /**
   * The oldest tick of a world at this tick that can be read; null if the store cannot tell now.
   * This may block.
   */
  @Nullable Long keptFrom(WorldInfo world);

  /** The names of all worlds, in order. This waits for none. */
  List<String> names();

  /** All worlds by name. */
  CompletableFuture<List<WorldInfo>> list();

  /** A world as of its last tick or write. */
  CompletableFuture<WorldInfo> describe(String world);

  /** Stops a world and forgets it. */
  CompletableFuture<WorldInfo> delete(String world);

  /** Plays a world past the difference in its replay, and leaves it paused and writable. */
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
   * Reads a world, and applies the write that this gives, if any, before anything else can change
   * it.
   */
  CompletableFuture<Outcome> readThenWrite(String world, Function<World, @Nullable Command> decide);

  /**
   * Answers a read between two ticks.
   *
   * @param lease holds the result; null if the caller is code in this process, or keeps nothing
   *     large
   */
  <R> CompletableFuture<R> read(String world, Read<R> read, @Nullable Lease lease);

  /** Answers a read whose memory is not counted. */
  default <R> CompletableFuture<R> read(String world, Read<R> read) {
    return read(world, read, null);
  }

  /**
   * Waits a while for the answer to a read. It is for long work that needs one, since what is
   * chained to an answer may run on the world's thread.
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
