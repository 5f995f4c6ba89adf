package dev.orrery.service.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.ResultSize;
import dev.orrery.service.internal.memory.WorldMemoryGuard;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.expression.Expression;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Expressions, worked out at past ticks. One is null at a tick at which the world lacked what it
 * names.
 */
public final class Series implements Past.Question<RowTable> {
  private static final int MAX_ROWS = 100_001;
  private static final long BYTES_PER_ROW = 64;

  /**
   * What is asked.
   *
   * @param self the id or key of the entity that is {@code self}; or null
   * @param first whether only the first tick at which the first expression is true is wanted
   */
  public record Asked(
      List<Expression> expressions, @Nullable String self, long every, boolean first) {}

  private final Asked asked;
  private final long from;
  private final long to;
  private final Lease lease;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  private @Nullable Simulation copy;
  private long version;
  private final @Nullable Formula[] formulas;

  /** For each expression, its last refusal until it has once been worked out. */
  private final @Nullable WorldException[] refusals;

  private final BitSet workedOut = new BitSet();

  /** For the ticks in a range, within the memory of a lease. */
  public Series(Asked asked, long from, long to, Lease lease) {
    if (!asked.first && (to - from) / asked.every >= MAX_ROWS) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "A series may have " + MAX_ROWS + " rows. Raise every, or narrow from and to.");
    }
    this.asked = asked;
    this.from = from;
    this.to = to;
    this.lease = lease;
    this.formulas = new Formula[asked.expressions.size()];
    this.refusals = new WorldException[formulas.length];
  }

  @Override
  public long firstTick() {
    return from;
  }

  @Override
  public long lastTick() {
    return to - (to - from) % asked.every;
  }

  @Override
  public void began(Simulation next, boolean atCreation) {
    copy = next;
    version = -1;
  }

  @Override
  public boolean tickEnded() {
    Simulation simulation = requireNonNull(copy);
    long tick = simulation.world().getTick();
    if (tick < from || (tick - from) % asked.every != 0) {
      return true;
    }
    List<@Nullable Object> row = new ArrayList<>(List.of(tick));
    WorldMemoryGuard.of(simulation)
        .read(lease, () -> simulation.read(() -> row.addAll(values(simulation))));
    if (asked.first && !Boolean.TRUE.equals(row.get(1))) {
      return true;
    }
    rows.add(row);
    lease.resize(lease.bytes() + BYTES_PER_ROW + ResultSize.of(row));
    return !asked.first;
  }

  private List<@Nullable Object> values(Simulation simulation) {
    if (version != simulation.context().version()) {
      version = simulation.context().version();
      Arrays.setAll(formulas, i -> compile(simulation, i));
    }
    Entity self = asked.self == null ? null : simulation.findOrNull(asked.self);
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < formulas.length; i++) {
      Formula formula = formulas[i];
      boolean possible = formula != null && (asked.self == null || self != null);
      workedOut.set(i, possible || workedOut.get(i));
      values.add(
          formula != null && possible
              ? formula.begin(simulation.context().occasions().inRead()).value(self)
              : null);
    }
    return values;
  }

  private @Nullable Formula compile(Simulation simulation, int index) {
    Expression expression = asked.expressions.get(index);
    try {
      return new Formula(
          simulation.context(),
          asked.self != null,
          scope -> asked.first && index == 0 ? scope.condition(expression) : scope.any(expression));
    } catch (WorldException refusal) {
      refusals[index] = refusal;
      return null;
    }
  }

  @Override
  public RowTable answer(Simulation last) {
    int never = workedOut.nextClearBit(0);
    if (never < formulas.length) {
      throw requireNonNullElseGet(
          refusals[never], () -> EntityHistory.neverThere(String.valueOf(asked.self), from, to));
    }
    Stream<String> names =
        formulas.length == 1
            ? Stream.of("value")
            : asked.expressions.stream().map(Expression::toString);
    return new RowTable(Stream.concat(Stream.of("tick"), names).toList(), rows, 0);
  }
}
