package dev.orrery.benchmarks.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.spec.WorldSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A model as the rules in the YAML file of its name. */
final class RulesRun implements Run {
  private final Model model;
  private final World world;

  private RulesRun(Model model, World world) {
    this.model = model;
    this.world = world;
  }

  /** Reads the spec, and returns what makes its world. */
  static Supplier<Run> prepare(Model model, int agents, int side, int seed) {
    try (InputStream file = RulesRun.class.getResourceAsStream(model.title() + ".yaml")) {
      WorldSpec spec =
          WorldSpec.parse(
              new String(requireNonNull(file).readAllBytes(), UTF_8)
                  .replace("$agents", Integer.toString(agents))
                  .replace("$side", Integer.toString(side))
                  .replace("$seed", Integer.toString(seed)));
      return () -> new RulesRun(model, spec.load());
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
    return switch (model) {
      case FLOCKING, TERMITES -> all("position", entity -> 0);
      case SCHELLING -> all("kind", entity -> number(entity, "kind"));
      case DIFFUSION -> ArraysDiffusion.byWarmth(world.getLayers().get("heat").readDoubles());
      case LIFE_LAYER -> {
        boolean[] alive = world.getLayers().get("alive").readBooleans();
        yield IntStream.range(0, alive.length)
            .mapToObj(cell -> Agent.of(alive[cell] ? 1 : 0))
            .toList();
      }
      case WOLF_SHEEP, WOLF_SHEEP_LAYER ->
          all("energy", entity -> world.contains(entity, "wolf") ? 1 : 0);
      case LIFE -> all("position", entity -> world.contains(entity, "alive") ? 1 : 0);
      case COINS -> all("wealth", entity -> number(entity, "wealth"));
      case CONTAGION -> all("person", entity -> world.contains(entity, "infected") ? 1 : 0);
      case BANK_RESERVES -> all("savings", entity -> number(entity, "savings"));
      case PREFERENTIAL -> all("node", entity -> Graph.of(world, "link").incoming(entity).size());
    };
  }

  private List<Agent> all(String component, ToIntFunction<Entity> kind) {
    return world.group(component).toList().stream()
        .map(
            entity -> {
              Vec2 at = vector(entity, "position");
              Vec2 velocity = vector(entity, "velocity");
              return new Agent(kind.applyAsInt(entity), at.x(), at.y(), velocity.x(), velocity.y());
            })
        .toList();
  }

  private int number(Entity entity, String component) {
    return ((Number) world.get(entity, component)).intValue();
  }

  private Vec2 vector(Entity entity, String component) {
    return (Vec2) requireNonNullElse(world.getOrNull(entity, component), new Vec2(0, 0));
  }
}
