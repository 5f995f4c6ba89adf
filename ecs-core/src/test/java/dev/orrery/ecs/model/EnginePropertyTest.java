package dev.orrery.ecs.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.Snapshots;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * Runs random scripts on a world, on a model of plain maps, and on a twin world that is spared the
 * atomic writes that fail. The model says what is right; the twin, that a failure leaves no trace
 * even in what the model does not promise.
 */
class EnginePropertyTest {
  private static final int SEEDS = Integer.getInteger("orrery.seeds", 100);
  private static final int STEPS = 80;

  @Test
  void theEngineAgreesWithTheModelAndFailedWritesLeaveNoTrace() {
    for (long seed = 0; seed < SEEDS; seed++) {
      Model model = new Model();
      Driver real = new Driver(false);
      Driver twin = new Driver(true);
      Scripts scripts = new Scripts(seed, model);
      for (int step = 0; step < STEPS; step++) {
        Consumer<Subject> script = scripts.next();
        try {
          List.of(model, real, twin).forEach(script);
          assertAgrees(real, model);
          assertThat(everything(real)).isEqualTo(everything(twin));
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError("Seed " + seed + ", step " + step + ": " + e.getMessage(), e);
        }
        List.of(model.outcomes, model.events, real.outcomes, real.events).forEach(List::clear);
        List.of(real.verbatim, twin.verbatim).forEach(List::clear);
      }
    }
  }

  @Test
  void aRestoredWorldHasTheFutureOfTheOriginal() {
    for (long seed = 0; seed < SEEDS / 4; seed++) {
      Model model = new Model();
      Driver original = new Driver(false);
      Driver restored = new Driver(false);
      Scripts scripts = new Scripts(-1 - seed, model);
      Random moments = new Random(seed);
      for (int step = 0; step < STEPS; step++) {
        List<Subject> subjects = List.of(model, original, restored);
        subjects.forEach(scripts.next());
        assertThat(List.of(everything(restored), restored.outcomes, restored.world.checksum()))
            .as("seed %d, step %d", seed, step)
            .isEqualTo(List.of(everything(original), original.outcomes, original.world.checksum()));
        if (moments.nextInt(10) == 0) {
          // Observers are code, which no snapshot holds.
          original.observerNumbers().forEach(n -> subjects.forEach(subject -> subject.close(n)));
          byte[] bytes = Snapshots.bytesOf(restored.world.snapshot());
          restored = new Driver(false, Driver.builder().restore(Snapshots.read(bytes)));
          assertThat(Snapshots.bytesOf(restored.world.snapshot())).isEqualTo(bytes);
        }
        List.of(original.outcomes, original.verbatim, restored.outcomes, restored.verbatim)
            .forEach(List::clear);
      }
    }
  }

  private static void assertAgrees(Driver real, Model model) {
    World world = real.world;
    assertThat(real.outcomes).isEqualTo(model.outcomes);
    assertThat(contents(world)).isEqualTo(model.state.entities);
    assertThat(real.events).isEqualTo(model.events);
    assertThat(world.getEntityCount()).isEqualTo(model.state.entities.size());
    assertThat(world.getSkippedCommands()).isEqualTo(model.state.skipped);
    for (String key : Scripts.KEYS) {
      Long id = model.state.keys.get(key);
      assertThat(world.find(key)).isEqualTo(id == null ? null : new Entity(id));
    }
    Type stats = world.getComponents().typeOf("stats");
    assertThat(stats == null ? Set.of() : stats.getFields().keySet())
        .isEqualTo(model.state.statsFields);

    Map<Long, Object> typed = new HashMap<>();
    real.withHp.eachWithEntity((e, hp) -> typed.put(e.id(), Map.of("value", hp.value())));
    assertThat(typed).isEqualTo(valuesOf(model, "hp"));
    Map<Long, Object> indexed = new HashMap<>();
    Reference parents = world.extension(Reference.class);
    parents.targets().forEach(p -> parents.holders(p).forEach(child -> indexed.put(child.id(), p)));
    assertThat(indexed).isEqualTo(valuesOf(model, "parent"));
  }

  private static Map<Long, Object> valuesOf(Model model, String name) {
    Map<Long, Object> values = new HashMap<>();
    model.state.entities.forEach((id, held) -> values.compute(id, (key, none) -> held.get(name)));
    return values;
  }

  private static Map<Long, Map<String, Object>> contents(World world) {
    Map<Long, Map<String, Object>> contents = new TreeMap<>();
    for (Entity entity : world.group()) {
      Map<String, Object> components = new HashMap<>();
      for (String name : Scripts.NAMES) {
        if (world.contains(entity, name)) {
          components.put(name, Driver.sparse(name, world.get(entity, name)));
        }
      }
      contents.put(entity.id(), components);
    }
    return contents;
  }

  private static List<Object> everything(Driver driver) {
    World world = driver.world;
    List<Entity> iterated = new ArrayList<>();
    world.group().each(iterated::add);
    Reference parents = world.extension(Reference.class);
    return List.of(
        iterated,
        contents(world),
        world.getComponents().getTypes().toString(),
        parents.targets().stream().map(parents::holders).toList(),
        world.getSkippedCommands(),
        driver.verbatim);
  }
}
