package dev.orrery.spec.internal.model;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.rules.RuleSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Validates the arguments of a rule call from a player. It is stricter than the validation of other
 * calls: it rejects entity keys and numbers that are not finite. Its errors never depend on the
 * world's state, so they reveal nothing about it.
 */
final class PlayerArguments {
  private final World world;
  private final Entity player;
  private boolean namesTheDead;
  private @Nullable String current;

  private PlayerArguments(World world, Entity player) {
    this.world = world;
    this.player = player;
  }

  /**
   * Throws if the arguments do not match the rule's parameters. Otherwise returns whether all
   * entities that they refer to are alive.
   */
  static boolean check(World world, Entity player, RuleSpec rule, Node arguments) {
    PlayerArguments check = new PlayerArguments(world, player);
    Map<String, Type> types = requireNonNull(rule.args());
    try {
      arguments.allowing("the arguments", List.copyOf(types.keySet()));
      types.forEach((name, type) -> check.argument(arguments, name, type));
    } catch (WorldException e) {
      String wanted =
          types.entrySet().stream()
              .map(one -> one.getKey() + ": " + one.getValue())
              .collect(Collectors.joining(", "));
      throw WorldException.invalid(
          "%sThe rule '%s' takes {%s}. Numbers must be finite, and an entity is given by its id."
              .formatted(
                  check.current == null
                      ? ""
                      : "The argument " + check.current + " is missing or wrong. ",
                  rule.name(),
                  wanted));
    }
    return !check.namesTheDead;
  }

  private void argument(Node arguments, String name, Type type) {
    current = name;
    if ((!arguments.map().containsKey(name) && !type.isOptional())
        || !isFinite(world.access().coerce(name, type, withLivingIds(type, arguments.get(name))))) {
      throw arguments.get(name).expected("a " + type);
    }
  }

  /**
   * Replaces every entity id in a value with the player's own, so that type checking does not
   * depend on which entities exist.
   */
  private @Nullable Object withLivingIds(Type type, Node node) {
    if (!node.isPresent() || !TypeSpec.holdsEntities(type)) {
      return node.value();
    }
    if (type.getKind() == Type.Kind.ENTITY) {
      if (!(node.value() instanceof Long id)) {
        throw node.expected("an id");
      }
      namesTheDead |= id < 1 || !world.contains(new Entity(id));
      return player.id();
    }
    if (type.getKind() == Type.Kind.LIST) {
      return node.elements().stream()
          .<@Nullable Object>map(one -> withLivingIds(type.getElement(), one))
          .toList();
    }
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    node.members()
        .forEach(
            (name, member) -> {
              Type field = TypeSpec.field(type, name);
              if (field == null) {
                throw member.expected("a field of " + type);
              }
              members.put(name, withLivingIds(field, member));
            });
    return members;
  }

  private static boolean isFinite(@Nullable Object value) {
    if (value instanceof Vec2 v) {
      return Double.isFinite(v.x()) && Double.isFinite(v.y());
    } else if (value instanceof Vec3 v) {
      return Double.isFinite(v.x()) && Double.isFinite(v.y()) && Double.isFinite(v.z());
    } else if (value instanceof Map<?, ?> members) {
      return isFinite(members.values());
    } else if (value instanceof Collection<?> elements) {
      return elements.stream().allMatch(PlayerArguments::isFinite);
    }
    return !(value instanceof Double number) || Double.isFinite(number);
  }
}
