package dev.orrery.cluster.internal;

import dev.orrery.ecs.World;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Receipt;
import dev.orrery.service.internal.store.StoreException;
import dev.orrery.service.internal.store.TableRows;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.service.internal.worlds.Control;
import dev.orrery.service.internal.worlds.LocalWorlds;
import dev.orrery.service.internal.worlds.WorldArchive;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.Read;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link Worlds} for a cluster. A new world is built by the node that
 * receives the request and written to the store, from which its owning node loads it. Most other
 * operations delegate to {@link LocalWorlds}, because the {@link Router} has already brought the
 * request to the owning node.
 */
final class ClusterWorlds implements Worlds {
  private final LocalWorlds local;
  private final WorldArchive archive;
  private final WorldStore store;
  private final ClusterStore shared;
  private final Function<String, CompletableFuture<?>> announce;
  private final int maxWorlds;

  /**
   * Wraps this node's worlds. The function {@code announce} asks a world's owning node to load it.
   */
  ClusterWorlds(
      LocalWorlds local,
      WorldArchive archive,
      WorldStore store,
      ClusterStore shared,
      Function<String, CompletableFuture<?>> announce,
      int maxWorlds) {
    this.local = local;
    this.archive = archive;
    this.store = store;
    this.shared = shared;
    this.announce = announce;
    this.maxWorlds = maxWorlds;
  }

  @Override
  public CompletableFuture<Created> create(
      WorldDefinition definition, boolean replace, @Nullable Claim claim) {
    return add(definition.name(), () -> archive.build(definition), replace, claim);
  }

  @Override
  public CompletableFuture<Created> restore(
      SavedWorld saved, WorldDefinition definition, boolean replace, @Nullable Claim claim) {
    return add(definition.name(), () -> archive.restore(saved, definition), replace, claim);
  }

  private CompletableFuture<Created> add(
      String name, Supplier<WorldArchive.Newcomer> build, boolean replace, @Nullable Claim claim) {
    Worlds.checkRoom(name, replace, store.row(name) != null, shared.count(), maxWorlds);
    WorldArchive.Newcomer newcomer = build.get();
    Created created = newcomer.created();
    if (!shared.deposit(
        newcomer.row(),
        newcomer.snapshot(),
        newcomer.rows(),
        replace,
        Receipt.of(claim, created.toOutcome()))) {
      newcomer.reject();
      throw Worlds.nameTaken(name);
    }
    local.announceCreated(created.world());
    // The world is stored, so the creation has succeeded even if its node cannot be notified.
    return announce.apply(name).handle((heard, unheard) -> created);
  }

  /**
   * Falls back to the store if the world is on another node, since a sweep may ask any node for any
   * world.
   */
  @Override
  public CompletableFuture<SavedWorld> save(String world, @Nullable Long tick, Lease lease) {
    try {
      return local.save(world, tick, lease);
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.MOVED) {
        throw e;
      }
      return CompletableFuture.completedFuture(archive.recallStored(world, tick));
    }
  }

  @Override
  public CompletableFuture<RowTable> table(String world, String table, TableRows.Range range) {
    return local.table(world, table, range);
  }

  @Override
  public <R> CompletableFuture<R> readAt(String world, long tick, Read<R> read, Lease lease) {
    return local.readAt(world, tick, read, lease);
  }

  @Override
  public <R> CompletableFuture<R> ask(
      String world, @Nullable Long from, @Nullable Long to, Asking<R> asking, Lease lease) {
    return local.ask(world, from, to, asking, lease);
  }

  @Override
  public @Nullable Long keptFrom(WorldInfo world) {
    return local.keptFrom(world);
  }

  @Override
  public List<String> names() {
    return shared.names();
  }

  @Override
  public CompletableFuture<Outcome> salvage(String world, @Nullable Claim claim) {
    return local.salvage(world, claim);
  }

  /** Lists only this node's worlds. {@link ClusterWorldList} merges the lists of all nodes. */
  @Override
  public CompletableFuture<List<WorldInfo>> list() {
    return local.list();
  }

  @Override
  public CompletableFuture<WorldInfo> describe(String world) {
    return local.describe(world);
  }

  @Override
  public CompletableFuture<WorldInfo> delete(String world) {
    return local.delete(world);
  }

  @Override
  public CompletableFuture<Control.Result> control(
      String world, Control control, @Nullable Claim claim) {
    return local.control(world, control, claim);
  }

  @Override
  public CompletableFuture<Outcome> write(String world, Command command, @Nullable Claim claim) {
    return local.write(world, command, claim);
  }

  @Override
  public CompletableFuture<Outcome> readThenWrite(
      String world, Function<World, @Nullable Command> decide) {
    return local.readThenWrite(world, decide);
  }

  @Override
  public <R> CompletableFuture<R> read(String world, Read<R> read, @Nullable Lease lease) {
    return local.read(world, read, lease);
  }
}
