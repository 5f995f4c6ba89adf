package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.values.Leaves;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list of components that are set or removed together, with rows for values on their way there.
 *
 * <p>Its first free row is the <i>draft</i>, for values that must be checked before they are
 * stored. A command {@linkplain #keepDraft keeps} that row until it has applied, so the values of
 * commands that follow each other lie side by side.
 */
public final class Bundle extends Destination {
  static final int NO_NUMBER = -1;

  private static final WritePlan[] NO_PLANS = {};

  /** One component, and what is done to it. */
  record Part(Definition definition, boolean removes) {}

  /** The rows that are kept, and so the index of the draft. There is always room for that. */
  int size;

  final Part[] parts;

  /** For each part, what a module has attached to its component, or null. */
  final @Nullable Hooks[] hooks;

  /** Whether a module checks, indexes or reacts to any part. */
  final boolean guarded;

  /** Its plans, by the low bits of the source table's number. {@link WritePlans} keeps them. */
  @Nullable WritePlan[] plans = NO_PLANS;

  @Nullable WritePlan spawnPlan;

  /** Its number in the {@link CommandBuffer}, if that has it. */
  int number = NO_NUMBER;

  private final ValueType[] types;
  private boolean holdsObjects;
  private int capacity = 1;

  Bundle(List<Part> parts, ModuleHooks moduleHooks) {
    super(parts.size());
    this.parts = parts.toArray(Part[]::new);
    this.hooks =
        parts.stream().map(part -> moduleHooks.find(part.definition)).toArray(Hooks[]::new);
    this.guarded = parts.stream().anyMatch(part -> part.definition.guarded);
    this.types = new ValueType[parts.size()];
    Arrays.fill(types, ValueType.TAG);
    followTypes();
  }

  /** A struct can gain fields while a command waits. */
  @SuppressWarnings("ReferenceEquality")
  void followTypes() {
    for (int i = 0; i < parts.length; i++) {
      ValueType now = parts[i].definition.type;
      if (!parts[i].removes && types[i] != now) {
        arrays[i] = Leaves.retype(types[i], arrays[i], now, capacity, capacity);
        types[i] = now;
        holdsObjects |= now.holdsObjects();
      }
    }
  }

  /** Makes these values, one for each part, the draft. */
  Bundle draft(List<ComponentValue> values) {
    followTypes();
    for (int i = 0; i < parts.length; i++) {
      if (!parts[i].removes) {
        values.get(i).storeIn(types[i], arrays[i], size);
      }
    }
    return this;
  }

  /** Lets the caller store values in one of its rows. */
  Destination at(int index) {
    row = index;
    return this;
  }

  /** Keeps the draft for a command. */
  void keepDraft() {
    if (size + 1 == capacity) {
      resize(2 * capacity);
    }
    size++;
  }

  /** Lets go of the draft, and of the kept rows from this one on. */
  void release(int firstRow) {
    for (int i = 0; holdsObjects && i < arrays.length; i++) {
      Leaves.release(arrays[i], firstRow, size + 1);
    }
    size = firstRow;
  }

  /** Gives back the room that commands took. None may be waiting. */
  void trim() {
    number = NO_NUMBER;
    resize(1);
  }

  private void resize(int rows) {
    Object[][] resized = new Object[arrays.length][];
    Arrays.setAll(resized, i -> Leaves.resize(types[i], arrays[i], rows));
    System.arraycopy(resized, 0, arrays, 0, arrays.length);
    capacity = rows;
  }

  /** A copy of one part of a row. */
  ComponentValue valueOf(int part, int row) {
    Definition definition = parts[part].definition;
    return parts[part].removes
        ? ComponentValue.removal(definition)
        : ComponentValue.copyOf(definition, types[part], arrays[part], row, id -> id);
  }

  void forgetPlans() {
    plans = NO_PLANS;
    spawnPlan = null;
  }
}
