package dev.orrery.spec.rules;

import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.data.Catalog;
import dev.orrery.spec.data.Node;
import dev.orrery.spec.expression.Compiled;
import dev.orrery.spec.expression.Context;
import dev.orrery.spec.expression.Expression;
import dev.orrery.spec.expression.Formula;
import dev.orrery.spec.expression.Scope;
import dev.orrery.spec.expression.Sort;
import dev.orrery.spec.expression.Work;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A world's probes, and their newest samples. */
public final class Probes {
  private static final int KEPT = 10_000;

  /** A named expression that gives a number. */
  public record Probe(Expression expression, Compiled<Formula> formula) {}

  /** The values of the probes of that time at one tick. */
  private record Sample(long tick, List<String> names, List<@Nullable Object> values) {
    @Nullable Object valueOf(String name) {
      int index = Collections.binarySearch(names, name);
      return index < 0 ? null : values.get(index);
    }
  }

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
  private final Deque<Sample> samples = new ArrayDeque<>();
  private long dropped;
  private volatile Sample latest = new Sample(0, List.of(), List.of());

  /** No probes yet, and at most this many. */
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

  /** Refuses the write under way if it has broken a probe. */
  public void checkUnbroken() {
    catalog
        .all()
        .forEach(
            (name, probe) ->
                Compiled.checkUnbroken("the probe '" + name + "'", probe.formula::get));
  }

  /**
   * Takes a sample if this tick is due one.
   *
   * @throws SystemFailedException if a probe is past the work limit
   */
  public void sample() {
    long tick = context.world().getTick();
    if (tick % sampleEvery != 0 || catalog.all().isEmpty()) {
      return;
    }
    List<@Nullable Object> values = new ArrayList<>(catalog.all().size());
    context.work().allow(Work.PER_TICK);
    catalog.all().forEach((name, probe) -> values.add(measure(name, probe)));
    List<String> names = names();
    latest = new Sample(tick, names.equals(latest.names) ? latest.names : names, values);
    samples.addLast(latest);
    if (samples.size() > KEPT) {
      samples.removeFirst();
      dropped++;
    }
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

  /** The samples from a tick on. A probe has null in those from before it was added. */
  public Samples samples(long from) {
    List<String> names = names();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Sample sample : samples) {
      if (sample.tick >= from) {
        rows.add(
            Stream.concat(Stream.of(sample.tick), names.stream().map(sample::valueOf)).toList());
      }
    }
    return new Samples(
        context.world().getTick(),
        Stream.concat(Stream.of("tick"), names.stream()).toList(),
        rows,
        dropped);
  }

  /** The names of the probes, sorted. */
  public List<String> names() {
    return List.copyOf(catalog.all().keySet());
  }

  /** A probe's value in the last sample, or NaN. Any thread may ask. */
  public double latest(String name) {
    return latest.valueOf(name) instanceof Number number ? number.doubleValue() : Double.NaN;
  }
}
