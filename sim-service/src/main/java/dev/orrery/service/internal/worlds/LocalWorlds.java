package dev.orrery.service.internal.worlds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.history.History;
import dev.orrery.service.internal.history.PastReader;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.memory.ResultSize;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Commit;
import dev.orrery.service.internal.store.DaemonThreads;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.TableRows;
import dev.orrery.service.internal.store.WorldLog;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.EntityRead;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.Read;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.TableSpec;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link Worlds} for the worlds that run in this process. It looks a world up
 * in the {@link WorldRegistry}, loads it if it is asleep, and posts the request to its mailbox.
 *
 * <p>Slow work runs on two bounded thread pools, so that it does not delay ticks. One serves forks,
 * snapshots and tables, and the other replays history. A pool whose queue is full rejects the
 * request as busy.
 */
public final class LocalWorlds implements Worlds, AutoCloseable {
  private static final int MAX_WAITING_COPIES = 64;

  private final WorldArchive archive;
  private final WorldRegistry registry;
  private final ExecutorService copier;
  private final ExecutorService rewinder;
  private final PastReader past;

  /** Serves the worlds of this registry. */
  public LocalWorlds(WorldArchive archive, WorldRegistry registry, MemoryAccount memory) {
    this.archive = archive;
    this.registry = registry;
    this.past = new PastReader(archive.history(), memory);
    int cores = Runtime.getRuntime().availableProcessors();
    this.copier = pool(cores, "orrery-copy-", "forks, snapshots and tables");
    // A separate pool, so that a long time series cannot delay a fork.
    this.rewinder = pool(cores + 2, "orrery-past-", "reads of the past");
  }

  private static ExecutorService pool(int threads, String name, String work) {
    return new ThreadPoolExecutor(
        threads,
        threads,
        0,
        TimeUnit.SECONDS,
        new ArrayBlockingQueue<>(MAX_WAITING_COPIES),
        DaemonThreads.named(name),
        (task, pool) -> {
          throw new Problem(
              Problem.Kind.BUSY, "Too many " + work + " are under way. Try again shortly.");
        });
  }

  @Override
  public CompletableFuture<Created> create(
      WorldDefinition definition, boolean replace, @Nullable Claim claim) {
    return registry.add(definition.name(), () -> archive.build(definition), replace, claim);
  }

  @Override
  public CompletableFuture<Created> restore(
      SavedWorld saved, WorldDefinition definition, boolean replace, @Nullable Claim claim) {
    return registry.add(
        definition.name(), () -> archive.restore(saved, definition), replace, claim);
  }

  @Override
  public CompletableFuture<SavedWorld> save(String name, @Nullable Long tick, Lease lease) {
    return registry
        .get(name)
        .use(
            world -> {
              WorldSetup.Fault fault = world.setup.fault();
              return fault != null && !fault.replayed() && tick == null
                  ? CompletableFuture.supplyAsync(
                      () -> archive.stored(world.setup, fault.refusal()), copier)
                  : save(world, tick, lease);
            });
  }

  private CompletableFuture<SavedWorld> save(RunningWorld world, @Nullable Long tick, Lease lease) {
    record Moment(WorldInfo info, @Nullable SavedWorld saved) {}
    return world
        .read(
            () -> {
              WorldInfo now = world.info();
              boolean present = tick == null || tick == now.tick();
              // A past tick needs twice the memory: it is replayed in a separate world, which is
              // then copied.
              long copyBytes = world.simulation().world().access().arrayBytes();
              lease.resize(lease.bytes() + (present ? copyBytes : 2 * copyBytes));
              return new Moment(now, present ? world.setup.save(now.tickRate()) : null);
            })
        .thenApplyAsync(
            now ->
                now.saved != null
                    ? now.saved
                    : archive.recall(world.setup, now.info, requireNonNull(tick)),
            copier);
  }

  @Override
  public CompletableFuture<RowTable> table(String name, String table, TableRows.Range range) {
    return registry
        .get(name)
        .use(
            world ->
                world
                    .readWithTicks(
                        () -> {
                          TableSpec spec =
                              world
                                  .simulation()
                                  .tables()
                                  .catalog()
                                  .get(table, WorldException.Kind.NOT_FOUND)
                                  .spec();
                          WorldLog stored = world.setup.log();
                          if (stored == null) {
                            throw WorldException.conflict(
                                "The rows of tables are kept in the store. Set orrery.store.enabled to true.");
                          }
                          TableRows.Range upToNow = range.upTo(world.info().tick());
                          return (Supplier<RowTable>)
                              () ->
                                  archive
                                      .store()
                                      .table(stored.id(), table, spec.columnNames(), upToNow);
                        })
                    .thenApplyAsync(Supplier::get, copier));
  }

  @Override
  public <R> CompletableFuture<R> readAt(String name, long tick, Read<R> read, Lease lease) {
    return registry
        .get(name)
        .use(
            world ->
                world
                    .read(
                        () ->
                            world.info().tick() == tick
                                ? List.of(
                                    world.readFor(
                                        lease, () -> read.from(world.simulation()), ResultSize::of))
                                : List.<R>of())
                    .thenCompose(
                        live ->
                            live.isEmpty()
                                ? ask(
                                    world,
                                    tick,
                                    tick,
                                    (from, to, same) -> PastReader.at(tick, read),
                                    lease)
                                : CompletableFuture.completedFuture(live.get(0))));
  }

  @Override
  public <R> CompletableFuture<R> ask(
      String name, @Nullable Long from, @Nullable Long to, Asking<R> asking, Lease lease) {
    return registry.get(name).use(world -> ask(world, from, to, asking, lease));
  }

  private <R> CompletableFuture<R> ask(
      RunningWorld world, @Nullable Long from, @Nullable Long to, Asking<R> asking, Lease lease) {
    return world
        .readWithTicks(
            () -> {
              // Count two copies: the world that is replayed, and the snapshot that it is restored
              // from.
              lease.resize(lease.bytes() + 2 * world.simulation().world().access().arrayBytes());
              return world.info().tick();
            })
        .thenApplyAsync(
            now -> {
              WorldLog log = world.setup.log();
              if (log == null) {
                throw WorldException.conflict(
                    "The past is kept in the store. Set orrery.store.enabled to true.");
              }
              long oldest = archive.keptFrom(world.setup, now);
              long first = requireNonNullElse(from, oldest);
              long last = requireNonNullElse(to, now);
              History.checkKept(first, oldest, now, "from");
              History.checkKept(last, first, now, "to");
              R answer = past.answer(log, asking.about(first, last, lease), lease);
              lease.record(ResultSize.of(answer));
              return answer;
            },
            rewinder);
  }

  @Override
  public @Nullable Long keptFrom(WorldInfo info) {
    try {
      RunningWorld world = registry.get(info.name()).running();
      return world == null || archive.store().isAway()
          ? null
          : archive.keptFrom(world.setup, info.tick());
    } catch (StoreException | WorldException | Problem awayOrGone) {
      return null;
    }
  }

  @Override
  public List<String> names() {
    return registry.all().stream().map(WorldEntry::name).toList();
  }

  /**
   * Lists all worlds. After a crash or an upgrade, this waits until the worlds that have no valid
   * summary are loaded.
   */
  @Override
  public CompletableFuture<List<WorldInfo>> list() {
    return registry
        .whenListable()
        .thenApply(loaded -> registry.all().stream().map(WorldEntry::info).toList());
  }

  @Override
  public CompletableFuture<WorldInfo> describe(String world) {
    return registry.get(world).use(RunningWorld::describeStored);
  }

  @Override
  public CompletableFuture<WorldInfo> delete(String world) {
    return registry.delete(world);
  }

  @Override
  public CompletableFuture<Outcome> salvage(String world, @Nullable Claim claim) {
    return registry.salvage(world, claim);
  }

  @Override
  public CompletableFuture<Control.Result> control(
      String name, Control control, @Nullable Claim claim) {
    return registry
        .get(name)
        .use(
            world -> {
              // Loading the world may have resumed this same step, if a restart had interrupted it.
              if (claim != null && claim.isRepeat()) {
                throw WorldException.conflict("This step is under way already.");
              }
              return world.control(control, claim);
            });
  }

  @Override
  public CompletableFuture<Outcome> write(String name, Command command, @Nullable Claim claim) {
    return registry.get(name).use(world -> world.write(command, claim));
  }

  @Override
  public CompletableFuture<Outcome> readThenWrite(
      String name, Function<World, @Nullable Command> decide) {
    return registry.get(name).use(world -> world.readThenWrite(decide));
  }

  /**
   * Notifies this process's listeners of a new world that it has stored for another node to run.
   */
  public void announceCreated(WorldInfo world) {
    registry.created(world, Commit.DONE);
  }

  @Override
  public <R> CompletableFuture<R> read(String name, Read<R> read, @Nullable Lease lease) {
    return registry
        .get(name)
        .use(
            world -> {
              Supplier<R> answer = () -> read.from(world.simulation());
              Supplier<R> work =
                  () ->
                      lease == null
                          ? world.simulation().read(answer)
                          : world.readFor(lease, answer, ResultSize::of);
              return read instanceof EntityRead.OneEntity ? world.glance(work) : world.read(work);
            });
  }

  @Override
  public void close() {
    copier.shutdownNow();
    rewinder.shutdownNow();
  }
}
