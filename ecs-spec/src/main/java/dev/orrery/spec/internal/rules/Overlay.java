package dev.orrery.spec.internal.rules;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Step;
import dev.orrery.spec.internal.expression.typing.Target;
import dev.orrery.spec.internal.expression.typing.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * The compiled {@code set} of an entity spec or a {@code relate}. Its expressions are evaluated
 * before the target entity is available, and the values are applied to that entity later.
 */
public final class Overlay {
  /**
   * Marks a value that evaluated to null and is skipped. Null itself means that the field is
   * cleared.
   */
  static final Object MISSING = new Object();

  /** This many values take about as much memory as one queued effect. */
  private static final int VALUES_PER_EFFECT = 4;

  final List<Assignment> assignments;
  private final WorkBudget work;

  /** Fills {@link #values} in the current turn. */
  private final Term filling;

  private @Nullable Object[] values = {};

  /** Type-checks the mapping of paths to expressions at this node. */
  public Overlay(Node set, Scope scope) {
    work = scope.unit().work();
    assignments = Assignment.compileAll(set, scope, scope::targetInNew);
    SortedSet<String> paths = new TreeSet<>();
    for (Assignment assignment : assignments) {
      String path = assignment.target() + ".";
      if (paths.stream().anyMatch(other -> other.startsWith(path) || path.startsWith(other))) {
        throw set.refuse(assignment.target() + " is set twice, as a whole or in part. Keep one.");
      }
      paths.add(path);
    }
    filling =
        Step.all(IntStream.range(0, assignments.size()).mapToObj(this::fill).toList())
            .in(scope.unit());
  }

  private Step fill(int index) {
    Term value = assignments.get(index).value().inline();
    return Step.of(
        code -> {
          Label none = new Label();
          code.call(code.handle(this), "put", code.number(index), value.emitPlain(code, none));
          code.place(none);
        });
  }

  /** Takes one value from compiled code. */
  public void put(int index, Object value) {
    values[index] = value;
  }

  boolean isEmpty() {
    return assignments.isEmpty();
  }

  /**
   * Evaluates all values in the current turn. For each that evaluates to null, {@code onSkip}
   * receives a message.
   */
  public @Nullable Object[] evaluate(Consumer<String> onSkip) {
    work.keep(assignments.size() / VALUES_PER_EFFECT);
    @Nullable Object[] all = new Object[assignments.size()];
    values = all;
    filling.test();
    for (int i = 0; i < all.length; i++) {
      if (all[i] == null) {
        all[i] = missing(i, onSkip);
      }
    }
    return all;
  }

  /**
   * Handles a null result. Returns null if the assignment is meant to clear its target, and
   * otherwise reports a skip and returns {@link #MISSING}.
   */
  private @Nullable Object missing(int index, Consumer<String> onSkip) {
    Assignment assignment = assignments.get(index);
    if (assignment.clears()) {
      return null;
    }
    onSkip.accept(RunLog.nullValue(assignment.target()));
    return MISSING;
  }

  /**
   * Converts the result of {@link #evaluate} to the map of components that {@code World.patch}
   * takes.
   */
  public SortedMap<String, @Nullable Object> toComponents(@Nullable Object[] values) {
    SortedMap<String, @Nullable Object> components = new TreeMap<>();
    for (int i = 0; i < values.length; i++) {
      if (values[i] != MISSING) {
        Target target = assignments.get(i).target();
        merge(components, target.path().get(0), Assignment.nested(target, values[i]));
      }
    }
    return components;
  }

  @SuppressWarnings(
      "unchecked") // Paths do not overlap, so two values under one name are both maps.
  private static void merge(
      Map<String, @Nullable Object> into, String name, @Nullable Object value) {
    if (into.get(name) instanceof Map<?, ?> earlier && value instanceof Map<?, ?> more) {
      Map<String, @Nullable Object> both = new HashMap<>((Map<String, ?>) earlier);
      more.forEach((field, part) -> merge(both, (String) field, part));
      into.put(name, both);
    } else {
      into.put(name, value);
    }
  }
}
