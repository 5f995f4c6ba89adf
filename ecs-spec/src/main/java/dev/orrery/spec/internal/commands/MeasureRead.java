package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.rules.Probes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The reads that compute values from a world's state, such as expressions, probe samples and
 * checksums.
 */
public sealed interface MeasureRead<R> extends Read<R> {
  /** The value of an expression, optionally with an entity as {@code self}. */
  record Evaluate(Expression expression, @Nullable String self) implements MeasureRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      Entity entity = self == null ? null : simulation.entity(self);
      Formula formula =
          new Formula(simulation.context(), entity != null, scope -> scope.any(expression));
      Object value = formula.begin(simulation.context().occasions().inRead()).value(entity);
      return Json.object("tick", simulation.world().getTick(), "value", value);
    }
  }

  /** The result of a Java function that runs in this process with read-only access to the world. */
  record ByCode<R>(Function<World, R> reader) implements MeasureRead<R> {
    @Override
    public R from(Simulation simulation) {
      World world = simulation.world();
      return world.reading(() -> reader.apply(world));
    }
  }

  /** The samples of the probes from a tick on. */
  record Samples(long from) implements MeasureRead<Probes.Samples> {
    @Override
    public Probes.Samples from(Simulation simulation) {
      return simulation.probes().samples(from);
    }
  }

  /** The checksum of the world's state. */
  record Checksum() implements MeasureRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      return Json.object(
          "tick", simulation.world().getTick(), "checksum", simulation.world().checksum());
    }
  }

  /**
   * The data for drawing one frame. It has a list of values for each column expression, covering
   * the first entities that match a filter. It may also have the rows of some layers, one layer as
   * a greyscale image, and the value of an expression for each cell.
   */
  record Frame(
      FilterSpec filter,
      List<Expression> columns,
      int limit,
      List<String> layers,
      @Nullable String shades,
      @Nullable Expression ground)
      implements MeasureRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      Context context = simulation.context();
      simulation.filters().checkNames(simulation.filters().resolve(filter).names());
      List<Entity> matches = simulation.filters().matches(filter);
      List<Entity> shown = matches.subList(0, Math.min(limit, matches.size()));
      List<?> values =
          columns.stream().map(column -> ReplyForms.column(context, column, shown)).toList();
      Map<String, @Nullable Object> frame =
          Json.object(
              "tick",
              simulation.world().getTick(),
              "total",
              matches.size(),
              "ids",
              shown,
              "columns",
              values);
      if (!layers.isEmpty()) {
        Map<String, Object> rows = new LinkedHashMap<>();
        layers.forEach(
            name ->
                rows.computeIfAbsent(
                    name, same -> Node.root(name).at(() -> simulation.layers().rows(name))));
        frame.put("layers", rows);
      }
      if (shades != null) {
        frame.put("shades", Node.root(shades).at(() -> simulation.layers().shades(shades)));
      }
      if (ground != null) {
        frame.put("ground", simulation.layers().evaluate(ground));
      }
      return frame;
    }
  }
}
