package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.EntityState;
import dev.orrery.ecs.ScheduledSystem;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.rules.Rule;
import dev.orrery.spec.internal.rules.RunReport;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Converts entities, rules and other parts of a world to the maps and lists that replies contain.
 */
final class ReplyForms {
  private ReplyForms() {}

  static Map<String, @Nullable Object> entity(World world, Entity entity) {
    Map<String, @Nullable Object> view = Json.entity(world.capture(List.of(entity)).get(0));
    view.put("tick", world.getTick());
    return view;
  }

  /**
   * Returns a supplier that describes an entity after the next flush. If an observer despawns the
   * entity in that flush, it is described without components.
   */
  static Supplier<Map<String, @Nullable Object>> entityAfterFlush(World world, Entity entity) {
    Map<String, @Nullable Object> bare =
        Json.entity(world.capture(List.of(entity), List.of()).get(0));
    bare.put("tick", world.getTick());
    return () -> world.contains(entity) ? entity(world, entity) : bare;
  }

  static @Nullable Object component(World world, Entity entity, String name) {
    EntityState state = world.capture(List.of(entity), List.of(name)).get(0);
    return Json.shows(name, state.typeOf(name)) ? state.getOrNull(name) : null;
  }

  static Map<String, @Nullable Object> hierarchy(World world, Entity entity) {
    Hierarchy hierarchy = Hierarchy.of(world);
    return Json.object(
        "tick", world.getTick(),
        "parent", hierarchy.parent(entity),
        "children", hierarchy.children(entity),
        "linked", hierarchy.linked(entity),
        "ancestors", hierarchy.ancestors(entity),
        "root", hierarchy.root(entity),
        "depth", hierarchy.depth(entity),
        "active", hierarchy.isActive(entity));
  }

  static Map<String, @Nullable Object> run(World world, RunReport report) {
    long tick = world.getTick();
    return Json.object(
        "tick", tick,
        "matched", report.matched(),
        "skipped", report.skipped(),
        "lastSkip", report.lastSkip(),
        "emitted", report.emitted().stream().map(event -> Json.emitted(tick, event)).toList());
  }

  static Map<String, @Nullable Object> rule(Rule rule) {
    Rule.Skip skip = rule.lastSkip();
    return Json.object(
        "name",
        rule.spec().name(),
        "kind",
        rule.kind(),
        "meanMicros",
        rule.meanMicros(),
        "matched",
        rule.last().matched(),
        "skipped",
        rule.last().skipped(),
        "skippedInAll",
        rule.skippedInAll(),
        "lastSkip",
        skip == null ? null : skip.reason(),
        "lastSkipTick",
        skip == null ? null : skip.tick());
  }

  static Map<String, @Nullable Object> system(ScheduledSystem system) {
    return Json.object(
        "name",
        system.getName(),
        "kind",
        "java",
        "meanMicros",
        system.getRuns() == 0 ? 0.0 : system.getTotalNanos() / 1e3 / system.getRuns(),
        "matched",
        null,
        "skipped",
        system.getLastSkipCount(),
        "lastSkip",
        system.getLastSkipReason());
  }

  /** Evaluates an expression for each of these entities. Call it during a read. */
  static List<@Nullable Object> column(
      Context context, Expression expression, List<Entity> entities) {
    context.work().keep(entities.size());
    Formula formula =
        new Formula(context, true, scope -> scope.any(expression))
            .begin(context.occasions().inRead());
    return entities.stream().<@Nullable Object>map(formula::value).toList();
  }
}
