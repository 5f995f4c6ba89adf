package dev.orrery.benchmarks.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.spec.WorldSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** A model as the rules in the YAML file of its name, on one thread. */
final class RulesRun implements Run {
  private final World world;

  RulesRun(Model model, int agents, int side, int seed) {
    try (InputStream file = RulesRun.class.getResourceAsStream(model.title() + ".yaml")) {
      String spec =
          new String(requireNonNull(file).readAllBytes(), UTF_8)
              .replace("$agents", Integer.toString(agents))
              .replace("$side", Integer.toString(side))
              .replace("$seed", Integer.toString(seed));
      world = WorldSpec.parse(spec).load();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void step() {
    world.tick();
  }

  @Override
  public List<Agent> agents() {
    return world.group("position").without("grass").toList().stream().map(this::agent).toList();
  }

  private Agent agent(Entity entity) {
    Vec2 at = (Vec2) world.get(entity, "position");
    Vec2 velocity = (Vec2) requireNonNullElse(world.getOrNull(entity, "velocity"), new Vec2(0, 0));
    int kind =
        world.getOrNull(entity, "kind") instanceof Long given
            ? given.intValue()
            : world.contains(entity, "wolf") ? 1 : 0;
    return new Agent(kind, at.x(), at.y(), velocity.x(), velocity.y());
  }
}
