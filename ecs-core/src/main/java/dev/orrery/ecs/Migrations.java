package dev.orrery.ecs;

import dev.orrery.ecs.internal.storage.SchemaChanges;
import java.util.function.UnaryOperator;

/**
 * How a module's components, resources and events have changed, so that older snapshots and stores
 * still open. List the changes oldest first, each in the names of its time, and keep them for good.
 *
 * <pre>{@code
 * installation.migrations()
 *     .renamed("hp", "health")
 *     .renamed("health.points", "current")
 *     .dropped("health.regeneration");
 * }</pre>
 *
 * <p>A path goes through a list as if it were one element, and through a map by {@code *}. Writes
 * by name may go on using an old name, and what they give for a dropped one is passed over.
 */
public final class Migrations {
  private final Installation installation;
  private final SchemaChanges changes;
  private final WorldModule module;

  Migrations(Installation installation, SchemaChanges changes, WorldModule module) {
    this.installation = installation;
    this.changes = changes;
    this.module = module;
  }

  /** Says that a component, or the field at a dotted path, has a new name. */
  public Migrations renamed(String path, String name) {
    installation.checkOpen();
    changes.rename(path, name);
    return this;
  }

  /** Says that a component, or the field at a dotted path, is gone. Its values are let go. */
  public Migrations dropped(String path) {
    installation.checkOpen();
    changes.rename(path, null);
    return this;
  }

  /**
   * Converts the values that this version of the module wrote, or an earlier one. The module must
   * declare the component.
   *
   * @param function gets a value in its plain form, and gives a record or a value as {@link
   *     World#set(Entity, String, Object)} takes it
   */
  public Migrations converted(String name, int version, UnaryOperator<Object> function) {
    installation.checkOpen();
    if (version >= module.getVersion()) {
      throw WorldException.invalid(
          "Cannot convert %s from version %d: the module '%s' has version %d. Raise its version."
              .formatted(name, version, module.getName(), module.getVersion()));
    }
    changes.convert(name, module.getName(), version, function);
    return this;
  }
}
