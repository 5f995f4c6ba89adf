package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The reverse index of an entity field: for each target, the entities that refer to it. It is never
 * stale, and each operation costs in proportion to the holders of that one target.
 */
public final class Reference {
  /** How a reference ties its holder to its target. */
  public enum Option {
    /** Holders stay in the order in which they came, or were moved to; otherwise in id order. */
    KEEPS_ORDER,
    /** The holder is despawned with its target, and so the target must be alive. */
    DIES_WITH_TARGET,
    /** The holder is copied whenever this target is. */
    COPIED_WITH_TARGET,
    /** The holder is copied when all the targets of its component that have this option are. */
    COPIED_WITH_ALL_TARGETS
  }

  final Definition definition;
  final String field;
  final int leaf;
  private final Engine engine;
  private final EnumSet<Option> options;
  private final boolean deadly;
  private final Rings rings = new Rings();

  Reference(Engine engine, Definition definition, String field, Set<Option> options) {
    this.engine = engine;
    this.definition = definition;
    this.field = field;
    this.options = EnumSet.noneOf(Option.class);
    this.options.addAll(options);
    this.deadly = options.contains(Option.DIES_WITH_TARGET);
    this.leaf = definition.type.leafAt(definition.name, field);
    Type type = definition.type.leaves[leaf];
    boolean foreign = type.kind == Type.Kind.INT && type.width == Width.LONG;
    boolean tied = options.stream().anyMatch(option -> option != Option.KEEPS_ORDER);
    if (type.kind != Type.Kind.ENTITY && (!foreign || tied)) {
      throw WorldException.invalid(
          "Cannot index '%s' of %s: use an Entity field, or a long that ties nothing."
              .formatted(field, definition.name));
    }
  }

  /** The entities that refer to the target. */
  public List<Entity> holders(Entity target) {
    engine.guard.checkThread();
    return new EntityList(holderIds(target.id()));
  }

  /** How many entities refer to the target. */
  public int count(Entity target) {
    engine.guard.checkThread();
    return rings.count(target.id());
  }

  /** The entities that have holders, in id order. */
  public List<Entity> targets() {
    engine.guard.checkThread();
    return new EntityList(rings.targets());
  }

  /**
   * Moves a holder among those of its target. In a system or an open query this is a command.
   *
   * @param index its final position; negative or past the end for the last
   */
  public void move(Entity holder, int index) {
    if (!has(Option.KEEPS_ORDER)) {
      throw new IllegalStateException("Cannot move a holder: declare the reference KEEPS_ORDER.");
    }
    engine.defer(holder.id(), () -> moveNow(holder.id(), index));
  }

  void moveNow(long holder, int index) {
    long target = targetOf(holder);
    if (target == 0) {
      throw WorldException.invalid(
          "Cannot move entity %d: it has no %s. Set that first."
              .formatted(holder, definition.name));
    }
    unlink(holder, target);
    link(holder, target, rings.holder(target, index));
  }

  boolean has(Option option) {
    return options.contains(option);
  }

  /** Whether any entity would die with its target. */
  boolean bindsAnyFate() {
    return deadly && !rings.isEmpty();
  }

  boolean hasHolders(long target) {
    return rings.count(target) > 0;
  }

  boolean joinsFamily() {
    return has(Option.COPIED_WITH_TARGET) || has(Option.COPIED_WITH_ALL_TARGETS);
  }

  /** Whether this ties the holder to a family that has exactly these members. */
  boolean brings(long holder, LongPredicate members) {
    if (!joinsFamily() || !members.test(targetOf(holder))) {
      return false;
    }
    Option all = Option.COPIED_WITH_ALL_TARGETS;
    return has(Option.COPIED_WITH_TARGET)
        || requireNonNull(definition.hooks).references.stream()
            .allMatch(other -> !other.has(all) || members.test(other.targetOf(holder)));
  }

  long[] holderIds(long target) {
    long[] ids = rings.holders(target);

    if (!has(Option.KEEPS_ORDER)) {
      Arrays.sort(ids);
    }
    return ids;
  }

  /** The target, or 0. */
  long targetOf(long holder) {
    Column column = engine.column(holder, definition);
    return column == null
        ? 0
        : ((long[]) column.arrays[leaf])[Locations.row(engine.storage.locations.get(holder))];
  }

  long targetOf(@Nullable Write write) {
    return write == null || write.isRemoval() ? 0 : ((long[]) write.row()[leaf])[0];
  }

  void check(Write write) {
    long target = targetOf(write);
    if (has(Option.DIES_WITH_TARGET) && !engine.storage.contains(target)) {
      throw WorldException.invalid(
          "Cannot set %s%s to %s: it must be a living entity."
              .formatted(
                  definition.name, field.isEmpty() ? "" : "." + field, Values.entity(target)));
    }
  }

  void retarget(long holder, long from, long to) {
    if (from != to && from != 0) {
      unlink(holder, from);
    }
    if (from != to && to != 0) {
      link(holder, to, 0);
      if (has(Option.DIES_WITH_TARGET)) {
        engine.families.tied(holder, to);
      }
    }
  }

  /** Puts the holder before the holder {@code next}, or last if that is 0. */
  private void link(long holder, long target, long next) {
    rings.add(holder, target, next);
    if (engine.storage.undo.isActive()) {
      engine.storage.undo.push(() -> unlink(holder, target));
    }
  }

  private void unlink(long holder, long target) {
    long next = rings.remove(holder, target);
    if (engine.storage.undo.isActive()) {
      engine.storage.undo.push(() -> link(holder, target, next));
    }
  }
}
