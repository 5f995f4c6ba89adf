package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Coercion;

/** Builds the parts of this package for one world, lowest first. No part knows this class. */
public final class WritePath {
  public final PendingCommands pending;
  public final Entities entities;
  public final Transactions transactions;
  public final CommandApplier commands;
  public final Writer writer;
  public final Spawner spawner;
  public final NamedWrites namedWrites;
  public final ComponentHandles handles;
  public final TypedSpawns typedSpawns;
  public final Families families;
  public final ModuleTerms terms;

  public WritePath(ThreadGuard guard, Storage storage, Schema schema, int maxEntities) {
    ModuleHooks hooks = new ModuleHooks();
    Bundles bundles = new Bundles(hooks, schema);
    DyingEntities dying = new DyingEntities(storage.undo);
    pending = new PendingCommands(guard, storage);
    entities = new Entities(guard, storage, pending);
    transactions = new Transactions(guard, storage);
    TableWriter tableWriter = new TableWriter(guard, storage, entities, transactions);
    Despawner despawner = new Despawner(storage, hooks, dying, transactions);
    commands = new CommandApplier(guard, storage, pending, tableWriter, despawner);
    writer = new Writer(guard, storage, schema, bundles, entities, transactions, commands);
    spawner = new Spawner(storage, schema, bundles, transactions, commands, maxEntities);
    namedWrites = new NamedWrites(guard, storage, schema, new Coercion(storage), writer);
    handles = new ComponentHandles(guard, storage, schema, writer);
    typedSpawns = new TypedSpawns(guard, schema, handles, spawner);
    families = new Families(storage, hooks, entities, spawner);
    terms =
        new ModuleTerms(
            storage, hooks, bundles, pending, dying, new Inheritance(storage, hooks, writer));
  }
}
