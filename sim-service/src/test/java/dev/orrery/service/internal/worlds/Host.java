package dev.orrery.service.internal.worlds;

import dev.orrery.ecs.WorldModule;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.service.internal.store.Database;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.service.internal.store.Retention;
import dev.orrery.service.internal.store.StoreLocation;
import dev.orrery.service.internal.store.WorldStore;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.EntityCommand;
import dev.orrery.spec.internal.commands.MeasureRead;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The worlds of one process and their store, without Spring, so that a test can restart it often.
 */
final class Host implements AutoCloseable {
  final Database database;
  final WorldStore store;
  final Idempotency idempotency;
  final WorldRegistry registry;
  final Heap heap = Heap.limitedTo(Runtime.getRuntime().maxMemory() / 100 * 70);
  final MemoryAccount memory = new MemoryAccount(heap);
  final LocalWorlds worlds;
  private final WorldArchive archive;

  Host(StoreLocation location, WorldLimits limits, WorldModule... modules) {
    this(location, limits, true, modules);
  }

  /** Unless it loads worlds, that is left to their first requests. */
  Host(StoreLocation location, WorldLimits limits, boolean loads, WorldModule... modules) {
    database = new Database(location);
    store = new WorldStore(database, new Retention(100, Long.MAX_VALUE));
    Receipts receipts = new Receipts(database);
    idempotency = new Idempotency(receipts);
    archive =
        new WorldArchive(
            new WorldFactory(List.of(modules), guarded(limits, heap)),
            store,
            receipts,
            heap,
            new WorldArchive.Settings(true, false, false));
    registry =
        new WorldRegistry(
            archive,
            heap,
            memory,
            List.of(),
            new WorldRegistry.Settings(2, 100, 100, Duration.ofDays(1)));
    worlds = new LocalWorlds(archive, registry, new MemoryAccount(heap));
    if (loads) {
      registry.start();
      worlds.list().join();
    }
  }

  static WorldLimits guarded(WorldLimits limits, Heap heap) {
    return limits.guardedBy((world, definitions) -> new WorldMemoryGuard(world, heap, definitions));
  }

  RunningWorld running(String world) {
    return registry.get(world).wake().join();
  }

  static Node node(String yaml) {
    return Node.root(Documents.read(yaml, Format.YAML, DocumentLimits.DEFAULT));
  }

  void create(String name, String keys) {
    Node spec = node("{name: %s, paused: true, %s}".formatted(name, keys));
    worlds.create(new WorldDefinition(spec, Map.of()), true, null).join();
  }

  Outcome write(String world, Command command) {
    return worlds.write(world, command).join();
  }

  Outcome spawn(String world, String specs) {
    return write(world, new EntityCommand.Spawn(EntitySpec.parseAll(node(specs)), false));
  }

  WorldInfo control(String world, Control control) {
    return worlds.control(world, control, null).join().world();
  }

  WorldInfo step(String world, long ticks) {
    return control(world, new Control.Step(ticks, null));
  }

  WorldInfo info(String world) {
    return worlds.describe(world).join();
  }

  Object checksum(String world) {
    return worlds.read(world, new MeasureRead.Checksum()).join();
  }

  SavedWorld save(String world, Long tick) {
    try (Lease lease = memory.open()) {
      return worlds.save(world, tick, lease).join();
    }
  }

  /** The checksum of a fork of that tick, or of now. */
  Object checksumAt(String world, Long tick) {
    SavedWorld saved = save(world, tick);
    worlds
        .restore(saved, saved.definition(Map.of("name", "fork", "paused", true)), true, null)
        .join();
    Object checksum = checksum("fork");
    worlds.delete("fork").join();
    return checksum;
  }

  /** Ends it so that nothing more reaches the store. */
  void crash() {
    database.close();
    close();
  }

  @Override
  public void close() {
    registry.stop();
    worlds.close();
    archive.close();
    store.close();
    database.close();
  }
}
