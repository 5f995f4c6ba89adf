package dev.orrery.spec.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Scope;
import dev.orrery.spec.internal.expression.typing.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@code later} action, which schedules a call of a rule at a future simulation time. The
 * arguments are stored as JSON, so that they can be included in snapshots.
 */
final class LaterAction {
  private final Context context;
  private final RunLog log;
  private final String rule;
  private final Term delay;
  private final @Nullable Term self;
  private final Map<String, Term> arguments = new LinkedHashMap<>();
  private final Map<String, Type> types;

  LaterAction(RuleDependencies library, Node body, Scope scope, RunLog log) {
    body.allowing("later", List.of("in", "call", "self", "args"));
    RuleSpec called = library.rules().apply(body.get("call"));
    if (called.args() == null) {
      throw body.get("call")
          .refuse(
              "The rule '"
                  + called.name()
                  + "' has no args, so it cannot be called. Give it args: {}.");
    }
    if (body.get("self").isPresent() && called.node().get("with").oneOrMany().isEmpty()) {
      throw body.get("self")
          .refuse(
              "The rule '"
                  + called.name()
                  + "' has no with, so it runs for no entity. Leave out self.");
    }
    if (!body.get("in").isPresent()) {
      throw body.get("in").expected("the seconds until the call");
    }
    this.context = scope.unit().context();
    this.log = log;
    this.rule = called.name();
    this.types = called.args();
    this.delay = scope.of(Sort.FLOAT, Expression.parse(body.get("in")));
    this.self =
        body.get("self").isPresent()
            ? scope.of(Sort.ENTITY, Expression.parse(body.get("self")))
            : null;
    Node given = body.get("args").allowing("the arguments", List.copyOf(types.keySet()));
    types.forEach(
        (name, type) -> {
          if (given.map().containsKey(name)) {
            arguments.put(name, scope.valueFor(type, Expression.parseFor(type, given.get(name))));
          } else if (!type.isOptional()) {
            throw given
                .get(name)
                .refuse(
                    "The rule '%s' needs the argument %s, of type %s.".formatted(rule, name, type));
          }
        });
  }

  /** Evaluates the action in the current turn, and returns the effect that schedules the call. */
  Runnable evaluate() {
    if (!(delay.value() instanceof Double seconds && seconds >= 0 && Double.isFinite(seconds))) {
      return skip("was to come in a time that is null, negative or not finite");
    }
    Entity entity = self == null ? null : (Entity) self.value();
    if (self != null && entity == null) {
      return skip("was for an entity that is null");
    }
    Map<String, @Nullable Object> values = new TreeMap<>();
    for (Map.Entry<String, Term> argument : arguments.entrySet()) {
      Type type = requireNonNull(types.get(argument.getKey()));
      Object value = argument.getValue().value();
      if (value == null && !type.isOptional() && type.getKind() != Type.Kind.ENTITY) {
        return skip("had null for " + argument.getKey());
      }
      values.put(argument.getKey(), Scalars.fromExpression(type, value));
    }
    double due = context.due() + seconds;
    String json = values.isEmpty() ? "" : ExactJson.write(values);
    return () ->
        context
            .world()
            .access()
            .timedCalls()
            .add(due, rule, entity == null ? 0 : entity.id(), json);
  }

  private Runnable skip(String reason) {
    log.skip("The call of '" + rule + "' " + reason + ".");
    return () -> {};
  }

  /**
   * Decodes the arguments of a call that is due. Entities that have died since it was scheduled
   * become null, or are left out of lists.
   */
  static Node arguments(World world, Map<String, Type> types, String json) {
    Map<String, @Nullable Object> values =
        new TreeMap<>(json.isEmpty() ? Map.of() : ExactJson.read(json).map());
    values.replaceAll((name, value) -> withoutTheDead(world, types.get(name), value));
    return Node.root(values);
  }

  private static @Nullable Object withoutTheDead(
      World world, @Nullable Type type, @Nullable Object value) {
    if (type == null || !TypeSpec.holdsEntities(type)) {
      return value;
    }
    if (value instanceof List<?> list && type.getKind() == Type.Kind.LIST) {
      return list.stream()
          .map(part -> withoutTheDead(world, type.getElement(), part))
          .filter(Objects::nonNull)
          .toList();
    }
    if (value instanceof Map<?, ?> parts) {
      Map<Object, @Nullable Object> living = new LinkedHashMap<>();
      parts.forEach(
          (name, part) ->
              living.put(name, withoutTheDead(world, TypeSpec.field(type, (String) name), part)));
      return living;
    }
    return value instanceof Long id && !world.contains(new Entity(id)) ? null : value;
  }
}
