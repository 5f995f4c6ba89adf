package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Catalog;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A world's probes and their most recent samples. A probe is a named numeric expression that is
 * sampled at a fixed interval of ticks.
 */
public final class Probes {
  /** A probe's expression and its compiled form. */
  public record Probe(Expression expression, Compiled<Formula> formula) {}

  /**
   * Samples as a table whose first column is the tick.
   *
   * @param dropped how many rows were too old to be kept
   */
  public record Samples(
      long tick, List<String> columns, List<List<@Nullable Object>> rows, long dropped) {}

  private final Context context;
  private final Catalog<Probe> catalog;
  private final long sampleEvery;
  private final SampleLog log = new SampleLog();

  /** Creates an empty set that accepts at most {@code limit} probes. */
  public Probes(Context context, long sampleEvery, int limit) {
    this.context = context;
    this.sampleEvery = sampleEvery;
    this.catalog = new Catalog<>(context.world(), "probe", limit);
  }

  /** The probes by name. */
  public Catalog<Probe> catalog() {
    return catalog;
  }

  /** Adds or replaces a probe, and tells whether it is new. */
  public boolean define(String name, Node node) {
    node.at(() -> Scope.checkName(name));
    if (name.equalsIgnoreCase("tick")) {
      throw node.refuse("The first column of samples is named tick. Give the probe another name.");
    }
    Expression expression = Expression.parse(node);
    Compiled<Formula> formula =
        new Compiled<>(
            context,
            () ->
                new Formula(
                    context,
                    false,
                    scope -> scope.matching("a number", Sort::isNumber, expression)));
    return node.at(() -> catalog.put(name, new Probe(expression, formula)));
  }

  /** Rejects the current write if any probe no longer compiles. */
  public void checkUnbroken() {
    catalog
        .all()
        .forEach(
            (name, probe) ->
                Compiled.checkUnbroken("the probe '" + name + "'", probe.formula::get));
  }

  /**
   * Takes a sample if one is due in this tick.
   *
   * @throws SystemFailedException if a probe exceeds the work limit
   */
  public void sample() {
    long tick = context.world().getTick();
    if (tick % sampleEvery == 0 && !catalog.all().isEmpty()) {
      log.add(tick, names(), measure());
    }
  }

  /**
   * Evaluates all probes without recording a sample, in the order of {@link #names}.
   *
   * @throws SystemFailedException if a probe exceeds the work limit
   */
  public List<@Nullable Object> measure() {
    List<@Nullable Object> values = new ArrayList<>(catalog.all().size());
    context.work().allow(WorkBudget.PER_TICK);
    catalog.all().forEach((name, probe) -> values.add(measure(name, probe)));
    return values;
  }

  private @Nullable Object measure(String name, Probe probe) {
    try {
      return probe.formula.get().begin(context.occasions().inTick("probe " + name)).value(null);
    } catch (WorldException e) {
      long tick = context.world().getTick();
      throw new SystemFailedException(
          name, tick, "Probe '%s' failed in tick %d: %s".formatted(name, tick, e.getMessage()), e);
    }
  }

  /**
   * Returns the samples from a tick onwards. A probe's value is null in samples taken before it was
   * added.
   */
  public Samples samples(long from) {
    List<String> names = names();
    return new Samples(
        context.world().getTick(),
        Stream.concat(Stream.of("tick"), names.stream()).toList(),
        log.rows(from, names),
        log.dropped());
  }

  /** The samples as an immutable tree. */
  public Object save() {
    return log.save();
  }

  /** Restores the samples that {@link #save} returned. */
  public void restore(Node saved) {
    log.restore(saved);
  }

  /** The names of the probes, sorted. */
  public List<String> names() {
    return List.copyOf(catalog.all().keySet());
  }

  /**
   * Returns a probe's value in the last sample, or NaN if it has none. It is safe to call from any
   * thread.
   */
  public double latest(String name) {
    return log.latest(name) instanceof Number number ? number.doubleValue() : Double.NaN;
  }
}
