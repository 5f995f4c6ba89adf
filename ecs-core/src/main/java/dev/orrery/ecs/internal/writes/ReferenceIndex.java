package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.Reference.Option;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.collections.HolderLists;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Values;
import dev.orrery.ecs.internal.values.Width;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The reverse index of an entity field: for each target, the entities that hold it. */
public final class ReferenceIndex {
  public final Definition definition;
  public final String field;
  public final int leaf;
  public final HolderLists holders = new HolderLists();
  private final Storage storage;
  private final DyingEntities dying;

  /** The references of the same component, this one included. */
  private final List<ReferenceIndex> siblings;

  private final EnumSet<Option> options;
  private final boolean deadly;

  public ReferenceIndex(
      Storage storage,
      DyingEntities dying,
      Definition definition,
      List<ReferenceIndex> siblings,
      String field,
      Set<Option> options) {
    this.storage = storage;
    this.dying = dying;
    this.siblings = siblings;
    this.definition = definition;
    this.field = field;
    this.options = EnumSet.noneOf(Option.class);
    this.options.addAll(options);
    this.deadly = options.contains(Option.DIES_WITH_TARGET);
    this.leaf = definition.type.leafAt(definition.name, field);
    ValueType type = definition.type.leaves[leaf];
    boolean foreign = type.kind == Type.Kind.INT && type.width == Width.LONG;
    boolean tied = options.stream().anyMatch(option -> option != Option.KEEPS_ORDER);
    if (type.kind != Type.Kind.ENTITY && (!foreign || tied)) {
      throw WorldException.invalid(
          "Cannot index '%s' of %s: use an Entity field, or a long that ties nothing."
              .formatted(field, definition.name));
    }
  }

  public int count(long target) {
    return holders.count(target);
  }

  /** The entities that have holders, in id order. */
  public long[] targets() {
    return holders.targets();
  }

  /** Moves a holder among those of its target; to the end for an index that is out of range. */
  public void move(long holder, int index) {
    long target = targetOf(holder);
    if (target == 0) {
      throw WorldException.invalid(
          "Cannot move entity %d: it has no %s. Set that first."
              .formatted(holder, definition.name));
    }
    unlink(holder, target);
    link(holder, target, holders.holder(target, index));
  }

  public boolean has(Option option) {
    return options.contains(option);
  }

  /** Whether any entity would die with its target. */
  boolean bindsAnyFate() {
    return deadly && !holders.isEmpty();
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
        || siblings.stream()
            .allMatch(other -> !other.has(all) || members.test(other.targetOf(holder)));
  }

  public long[] holderIds(long target) {
    long[] ids = holders.holders(target);

    if (!has(Option.KEEPS_ORDER)) {
      Arrays.sort(ids);
    }
    return ids;
  }

  /** The target, or 0. */
  public long targetOf(long holder) {
    Column column = storage.column(holder, definition);
    return column == null ? 0 : ((long[]) column.arrays[leaf])[storage.rowOf(holder)];
  }

  long targetOf(@Nullable ComponentValue value) {
    return value == null || value.isRemoval() ? 0 : ((long[]) value.row()[leaf])[0];
  }

  void check(ComponentValue value) {
    long target = targetOf(value);
    if (has(Option.DIES_WITH_TARGET) && !storage.contains(target)) {
      throw WorldException.invalid(
          "Cannot set %s%s to %s: it must be a living entity."
              .formatted(
                  definition.name, field.isEmpty() ? "" : "." + field, Values.entity(target)));
    }
  }

  public void retarget(long holder, long from, long to) {
    if (from != to && from != 0) {
      unlink(holder, from);
    }
    if (from != to && to != 0) {
      link(holder, to, 0);
      if (has(Option.DIES_WITH_TARGET)) {
        dying.tied(holder, to);
      }
    }
  }

  /** Puts the holder before the holder {@code next}, or last if that is 0. */
  private void link(long holder, long target, long next) {
    holders.add(holder, target, next);
    if (storage.undo.isActive()) {
      storage.undo.push(() -> unlink(holder, target));
    }
  }

  private void unlink(long holder, long target) {
    long next = holders.remove(holder, target);
    if (storage.undo.isActive()) {
      storage.undo.push(() -> link(holder, target, next));
    }
  }
}
