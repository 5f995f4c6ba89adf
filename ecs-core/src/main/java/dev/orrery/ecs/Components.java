package dev.orrery.ecs;

import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.storage.Tables;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.writes.CommandApplier;
import dev.orrery.ecs.internal.writes.Transactions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The components that a world knows, by name. */
public final class Components {
  private final ThreadGuard guard;
  private final Schema schema;
  private final Tables tables;
  private final CommandApplier commands;
  private final Transactions transactions;

  Components(
      ThreadGuard guard,
      Schema schema,
      Tables tables,
      CommandApplier commands,
      Transactions transactions) {
    this.guard = guard;
    this.schema = schema;
    this.tables = tables;
    this.commands = commands;
    this.transactions = transactions;
  }

  /** All names, as first spelled, with their types. */
  public Map<String, Type> getTypes() {
    guard.checkThread();
    return Type.of(schema.types());
  }

  /** The type of a component, or null if the world has not seen it. */
  public @Nullable Type typeOf(String name) {
    guard.checkThread();
    Definition definition = schema.find(name);
    return definition == null ? null : Type.of(definition.type);
  }

  /**
   * Fixes a component's type. Declaring a struct again may add fields, which its holders read as
   * zero; any other change is a conflict.
   */
  public void declare(String name, Type type) {
    guard.checkWritable("declare a component");
    schema.declare(name, type.stored());
  }

  /** Forgets a component that no entity holds and no Java code uses. */
  public void delete(String name) {
    guard.checkWritable("delete a component");
    if (commands.isBusy()) {
      throw new IllegalStateException(
          "Cannot delete a component inside a system, query or command. Do it between ticks.");
    }
    Definition definition = schema.require(name, WorldException.Kind.NOT_FOUND);
    for (Table table : tables.all) {
      if (table.size > 0 && table.column(definition) != null) {
        throw WorldException.conflict(
            "Cannot delete the component '%s': entity %d has it. Remove it from all entities first."
                .formatted(definition.name, table.ids[0]));
      }
    }
    transactions.allOrNothing(
        () -> {
          tables.dropEmpty(table -> table.column(definition) != null);
          schema.delete(definition);
        });
  }
}
