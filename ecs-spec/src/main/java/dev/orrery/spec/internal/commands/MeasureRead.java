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

/** The questions whose answers are worked out from a world's state. */
public sealed interface MeasureRead<R> extends Read<R> {
  /** The value of an expression, perhaps for one entity. */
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

  /** Whatever Java code in this process makes of the world, which it may only read. */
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

  /** The digest of the world's state. */
  record Checksum() implements MeasureRead<Object> {
    @Override
    public Object from(Simulation simulation) {
      return Json.object(
          "tick", simulation.world().getTick(), "checksum", simulation.world().checksum());
    }
  }

  /**
   * Some expressions for each of the first entities that pass a filter, a list for each; some
   * layers; one layer as shades; and an expression for each cell.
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
