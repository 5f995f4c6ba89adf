package dev.orrery.service;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.DefinitionCommand;
import dev.orrery.spec.internal.commands.DefinitionKind;
import dev.orrery.spec.internal.commands.EntityCommand;
import dev.orrery.spec.internal.commands.RuleCommand;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.EntitySpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the commands for the write methods of {@link WorldHandle} and {@link Writes}. Values are
 * converted to JSON and parsed in the same way as a request body.
 */
record Commands(Calls calls) {
  Command spawn(@Nullable String key, Object[] components) {
    Map<String, Object> named = PlainData.byName(components);
    return declaring(
        components,
        spawnAll(
            calls.plain(
                key == null
                    ? Map.of("components", named)
                    : Map.of("key", key, "components", named))));
  }

  Command spawnAll(Node specs) {
    return new EntityCommand.Spawn(EntitySpec.parseAll(specs), false);
  }

  Command set(Entity entity, Object[] components) {
    return declaring(components, patch(entity, PlainData.byName(components)));
  }

  private static Command declaring(Object[] components, Command write) {
    Map<String, Object> types = PlainData.typesToDeclare(components);
    return types.isEmpty() ? write : new Command.Declaring(Node.root(types), write);
  }

  Command patch(Entity entity, Map<String, ? extends @Nullable Object> components) {
    return new EntityCommand.Patch(idOf(entity), calls.plain(components));
  }

  Command remove(Entity entity, Class<?> type) {
    return new EntityCommand.SetComponent(idOf(entity), PlainData.nameOf(type), Node.root(null));
  }

  Command despawn(Entity entity) {
    return new EntityCommand.Despawn(idOf(entity), false);
  }

  Command setResource(String resource, Object value) {
    return new DefinitionCommand.Define(
        DefinitionKind.RESOURCES, resource, calls.plain(value), null);
  }

  Command call(
      String rule, @Nullable Entity self, Map<String, ? extends @Nullable Object> arguments) {
    return new RuleCommand.Call(rule, calls.plain(arguments), self == null ? null : idOf(self));
  }

  private static String idOf(Entity entity) {
    return Long.toString(entity.id());
  }
}
