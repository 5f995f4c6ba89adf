package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Seeded random systems, on one thread and on several, compared after every tick. */
class ParallelPropertyTest {
  private static final List<String> NUMBERS = List.of("a", "b", "c", "d", "e", "f");
  private static final int SEEDS = 20;
  private static final int TICKS = 10;

  /** How a random world is run. */
  private record Mode(int threads, boolean declared, boolean parallel) {}

  private final Set<String> threads = ConcurrentHashMap.newKeySet();

  @Test
  void parallelQueriesInDeclaredSystemsDoOnFourThreadsWhatTheyDoOnOne() {
    compare(new Mode(1, true, true), new Mode(4, true, true));
  }

  @Test
  void parallelQueriesInPlainSystemsDoOnThreeThreadsWhatTheyDoOnOne() {
    compare(new Mode(1, false, true), new Mode(3, false, true));
  }

  @Test
  void declaringAccessChangesNothing() {
    compare(new Mode(1, false, false), new Mode(4, true, false));
  }

  private void compare(Mode one, Mode many) {
    Set<String> kinds = new HashSet<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      Subject expected = new Subject(seed, one);
      Subject actual = new Subject(seed, many);
      for (int tick = 1; tick <= TICKS; tick++) {
        List<String> history = expected.tick();
        assertThat(actual.tick()).as("seed %d, tick %d", seed, tick).isEqualTo(history);
        history.forEach(line -> kinds.add(line.substring(0, line.indexOf(':'))));
      }
    }
    assertThat(kinds).contains("ADD", "CHANGE", "REMOVE", "emitted", "failed", "skipped");
    assertThat(threads).anyMatch(name -> name.startsWith("orrery-helper"));
  }

  /** A number from 0 to 999 that depends on nothing but its arguments. */
  private static int roll(long id, long salt) {
    long mixed = (id * 0x9E3779B97F4A7C15L + salt) * 0xD6E8FEB86659FD93L;
    return (int) ((((mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L) >>> 33) % 1000);
  }

  private final class Subject {
    private final World world;
    private final Mode mode;
    private final Random random;
    private final Space space;
    private final int population;
    private final List<String> history = new ArrayList<>();

    Subject(int seed, Mode mode) {
      World.Builder builder = World.builder().threads(mode.threads);
      builder.eager = true;
      this.world = builder.build();
      this.mode = mode;
      this.random = new Random(seed);
      this.space = world.space("at", Geometry.bounded(30, 30).wrapping());
      this.population = 200 + random.nextInt(600);
      NUMBERS.forEach(name -> world.getComponents().declare(name, Type.FLOAT));
      for (int i = 0; i < population; i++) {
        Blueprint entity = world.blueprint().set("at", new Vec2(spot(), spot()));
        NUMBERS.stream()
            .filter(name -> name.compareTo("e") < 0 || random.nextInt(4) > 0)
            .forEach(name -> entity.set(name, random.nextDouble()));
        entity.spawn();
      }
      for (int i = 0; i < 2; i++) {
        world.observe(pick(), pick()).onAny(change -> history.add(change.toString()));
      }
      world.onEmit(events -> events.forEach(event -> history.add("emitted: " + event)));
      for (int i = 3 + random.nextInt(5); i > 0; i--) {
        addSystem("s" + i);
      }
    }

    private double spot() {
      // Some crowd into one spot, which the grid leaves to the trees.
      return random.nextInt(3) == 0 ? 5 + random.nextDouble() / 1000 : random.nextDouble() * 30;
    }

    private String pick() {
      return NUMBERS.get(random.nextInt(NUMBERS.size()));
    }

    private <Q extends Query<Q>> Q split(Q query, String... written) {
      return mode.parallel ? query.parallel(written) : query;
    }

    private void addSystem(String name) {
      String written = pick();
      String read = NUMBERS.get((NUMBERS.indexOf(written) + 1 + random.nextInt(2)) % 6);
      Store<Double> target = world.store(written, Double.class);
      Store<Double> source = world.store(read, Double.class);
      long salt = random.nextLong();
      int kind = random.nextInt(8);
      Consumer<Tick> body =
          switch (kind) {
            case 0 -> drift(salt);
            case 1 -> search(target, salt);
            case 2 -> chunks(written, read, salt);
            case 3 -> commands(target, source, salt);
            case 4 -> pointWrites(target, source, salt);
            default -> update(target, source, salt);
          };
      ScheduledSystem system = world.addSystem(name, body);
      system.runIf(tick -> roll(tick.number(), salt) < 900);
      system.setEnabled(random.nextInt(10) > 0);
      if (mode.declared) {
        system.writes(kind == 0 ? "at" : written).reads(kind <= 1 ? "at" : read);
        if (kind == 3) {
          system.commands();
        }
      }
    }

    /** Now and then emits, and more rarely fails. */
    private int visit(Entity entity, long salt) {
      threads.add(Thread.currentThread().getName());
      long stream = salt + world.getTick();
      int luck = roll(entity.id(), stream);
      if (luck < 3 && roll(0, stream) < 80) {
        throw new IllegalStateException("bad luck of " + entity);
      }
      if (luck > 980) {
        world.emit("lucky", entity, Map.of("luck", luck));
      }
      return luck;
    }

    private Consumer<Tick> drift(long salt) {
      Query1<Vec2> placed = split(world.query(world.store("at", Vec2.class)));
      return tick ->
          placed.updateWithEntity(
              (entity, at) -> visit(entity, salt) % 20 > 0 ? at : new Vec2(at.y() + 7, at.x()));
    }

    private Consumer<Tick> search(Store<Double> target, long salt) {
      Query1<Double> seekers = split(world.query(target));
      Space some = space.among(world.group("e"));
      return tick ->
          seekers.updateWithEntity(
              (entity, value) -> {
                if (visit(entity, salt) % 4 > 0 || !world.contains(entity, "at")) {
                  return value;
                }
                Entity nearest = some.nearest(entity);
                return space.within(entity, 2).hashCode() + (nearest == null ? 0.0 : nearest.id());
              });
    }

    private Consumer<Tick> update(Store<Double> target, Store<Double> source, long salt) {
      Query2<Double, Double> query = split(world.query(target, source));
      return tick ->
          query.updateWithEntity(
              (entity, value, other) -> visit(entity, salt) % 8 > 0 ? value : value / 2 + other);
    }

    private Consumer<Tick> chunks(String written, String read, long salt) {
      Group group = split(world.group(written, read), written);
      return tick ->
          group.chunks(
              chunk -> {
                double[] values = chunk.writeDoubles(written);
                double[] others = chunk.readDoubles(read);
                for (int i = chunk.getOffset(); i < chunk.getEnd(); i++) {
                  values[i] += visit(chunk.entity(i), salt) % 8 > 0 ? 0 : others[i];
                }
              });
    }

    private Consumer<Tick> pointWrites(Store<Double> target, Store<Double> source, long salt) {
      Query1<Double> query = split(world.query(source));
      return tick ->
          query.eachWithEntity(
              (entity, value) -> {
                int luck = visit(entity, salt);
                Entity other = new Entity(1 + luck % population);
                if (luck % 8 == 0 && target.contains(other)) {
                  target.set(other, target.get(other) / 2 + value);
                }
              });
    }

    private Consumer<Tick> commands(Store<Double> target, Store<Double> source, long salt) {
      Query1<Double> query = split(world.query(source));
      Query1<Double> targets = split(world.query(target));
      return tick -> {
        world.blueprint().set(target.getName(), 1.0).spawn();
        query.eachWithEntity(
            (entity, value) -> {
              int luck = visit(entity, salt);
              Entity other = new Entity(1 + luck % population);
              switch (luck % 97) {
                case 0 -> world.despawn(other);
                case 1 -> target.remove(other);
                case 2, 3 -> world.set(other, target.getName(), value);
                case 4 -> world.defer(entity, () -> world.copy(other));
                default -> {}
              }
            });
        targets.updateWithEntity((entity, value) -> visit(entity, salt) % 8 > 0 ? value : -value);
      };
    }

    /** Ticks, and returns all that could be told about it. */
    List<String> tick() {
      history.clear();
      try {
        world.tick();
      } catch (SystemFailedException failure) {
        assertThat(failure).hasMessageContaining("bad luck");
        history.add("failed: " + failure.getMessage());
      }
      for (ScheduledSystem system : world.getSystems()) {
        history.add("runs: " + system.getRuns());
        if (system.getLastSkipCount() > 0) {
          history.add("skipped: " + system.getLastSkipCount() + " " + system.getLastSkipReason());
        }
      }
      List<Entity> order = new ArrayList<>();
      world.group().each(order::add);
      history.add("order: " + order.hashCode());
      history.add("near: " + space.within(new Vec2(12, 12), 6));
      history.add("next: " + world.spawn() + " " + world.checksum());
      return List.copyOf(history);
    }
  }
}
