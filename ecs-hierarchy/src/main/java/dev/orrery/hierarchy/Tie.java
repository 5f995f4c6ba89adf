package dev.orrery.hierarchy;

import dev.orrery.ecs.Declaration;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A component that puts its holder in the family of its target: {@code parent} or {@code linkedTo}.
 */
final class Tie {
  final Store<Entity> targets;
  final Reference index;
  private final World world;
  private final Declaration<Entity> declaration;

  Tie(Installation installation, String name, Reference.Option... more) {
    List<Reference.Option> options = new ArrayList<>(List.of(more));
    options.add(Reference.Option.DIES_WITH_TARGET);
    options.add(Reference.Option.COPIED_WITH_TARGET);
    world = installation.getWorld();
    declaration = installation.declare(name, Entity.class);
    targets = declaration.getStore();
    index = declaration.reference("", options.toArray(Reference.Option[]::new));
  }

  /** Tests each new holder and target. A dead target is left for the index to refuse. */
  void check(BiConsumer<Entity, Entity> check) {
    declaration.check(
        (holder, target) -> {
          if (world.contains(target)) {
            check.accept(holder, target);
          }
        });
  }

  void onWrite(Consumer<Entity> callback) {
    declaration.onWrite((holder, target, old) -> callback.accept(holder));
  }

  WorldException refuse(Entity holder, Entity target, String reason) {
    return WorldException.conflict(
        "Cannot set %s of %s to %s: %s"
            .formatted(targets.getName(), describe(holder), describe(target), reason));
  }

  private String describe(Entity entity) {
    String key = world.contains(entity) ? world.keyOf(entity) : null;
    return key == null ? entity.toString() : entity + " ('" + key + "')";
  }
}
