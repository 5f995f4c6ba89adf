package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that apply in runs leave a world just as the same calls do one by one. */
class CommandRunsPropertyTest {
  record Wide(double a, long b, int c, float d, boolean e, String f) {
    static Wide of(long seed) {
      return new Wide(seed / 2.0, -seed, (int) seed, seed / 4f, seed % 2 == 0, "w" + seed);
    }
  }

  record Hp(long value) {}

  record Frozen() {}

  private static final int KINDS = 9;

  private final World inRuns = newWorld();
  private final World oneByOne = newWorld();

  private static World newWorld() {
    World world = World.builder().module(new Parents()).build();
    List.of(Wide.class, Hp.class, Frozen.class).forEach(world::store);
    world.getComponents().declare("speed", Type.FLOAT);
    for (int i = 0; i < 3000; i++) {
      world.blueprint().key(i % 7 == 0 ? "k" + i : null).set(Wide.of(i)).spawn();
    }
    world.blueprint().set("parent", new Entity(1500)).spawn(3);
    return world;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void rowsValuesAndSkipsAreTheSame(int seed) {
    Random random = new Random(seed);
    List<Consumer<World>> calls = new ArrayList<>();
    inRuns.addSystem("script", tick -> calls.forEach(call -> call.accept(inRuns)));
    long refused = 0;
    for (int tick = 0; tick < 25; tick++) {
      calls.clear();
      List<Entity> targets = new ArrayList<>();
      inRuns.group().each(targets::add);
      for (int stretch = random.nextInt(4); stretch >= 0; stretch--) {
        addStretch(calls, random, targets);
      }

      inRuns.tick();
      for (Consumer<World> call : calls) {
        try {
          call.accept(oneByOne);
        } catch (WorldException dead) {
          refused++;
        }
      }
      oneByOne.tick();

      assertThat(rowsOf(inRuns)).as("tick %d", tick).isEqualTo(rowsOf(oneByOne));
      assertThat(inRuns.checksum()).as("tick %d", tick).isEqualTo(oneByOne.checksum());
      assertThat(inRuns.getSkippedCommands()).isEqualTo(refused);
    }
  }

  /** Adds calls of one kind or of two in turn, in the order of iteration or at random. */
  private static void addStretch(List<Consumer<World>> calls, Random random, List<Entity> targets) {
    int first = random.nextInt(KINDS);
    int second = random.nextInt(3) == 0 ? random.nextInt(KINDS) : first;
    boolean inOrder = random.nextBoolean();
    int start = random.nextInt(targets.size());
    int count = 1 + random.nextInt(Math.min(2500, targets.size() / 3));
    for (int i = 0; i < count; i++) {
      int index = inOrder ? (start + i) % targets.size() : random.nextInt(targets.size());
      calls.add(call(i % 2 == 0 ? first : second, targets.get(index), random.nextInt()));
    }
  }

  private static Consumer<World> call(int kind, Entity entity, int value) {
    return switch (kind) {
      case 0 -> world -> world.set(entity, new Frozen());
      case 1 -> world -> world.remove(entity, Frozen.class);
      case 2 -> world -> world.store(Hp.class).set(entity, new Hp(value));
      case 3 -> world -> world.remove(entity, Hp.class);
      case 4 -> world -> world.set(entity, Wide.of(value));
      case 5 -> world -> world.patch(entity, Map.of("speed", value, "frozen", true));
      case 6 -> world -> world.despawn(entity);
      case 7 -> world -> world.spawn(Wide.of(value), new Hp(value));
      default -> world -> world.spawn(new Frozen());
    };
  }

  private static List<Entity> rowsOf(World world) {
    List<Entity> rows = new ArrayList<>();
    world.group().each(rows::add);
    return rows;
  }
}
