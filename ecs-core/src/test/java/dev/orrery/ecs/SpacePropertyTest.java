package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.internal.access.LocationSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories, with a space checked against a full scan at every kind of moment. */
class SpacePropertyTest {
  record Position(double x, double y, double z) {}

  record Red() {}

  record Asleep() {}

  static final WorldModule SLEEP =
      new WorldModule() {
        @Override
        public String getName() {
          return "sleep";
        }

        @Override
        public void install(Installation installation) {
          installation.declare(Asleep.class).hidden();
        }
      };

  private static final double[] ODD = {
    0,
    -0.0,
    20,
    30,
    -1e-18,
    1e-300,
    1e300,
    -1e300,
    Double.MAX_VALUE,
    -Double.MAX_VALUE,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  static Stream<Arguments> histories() {
    Geometry flat = Geometry.bounded(30, 20);
    Geometry deep = Geometry.bounded(30, 20, 7);
    return Stream.of(
            Geometry.unbounded(),
            flat,
            flat.wrapping(),
            flat.grid(),
            flat.grid().wrapping(),
            deep,
            deep.wrapping(),
            deep.grid(),
            deep.wrapping().grid())
        .flatMap(geometry -> IntStream.range(0, 6).mapToObj(seed -> Arguments.of(geometry, seed)));
  }

  @ParameterizedTest
  @MethodSource("histories")
  void everyAnswerIsThatOfAFullScan(Geometry geometry, int seed) {
    History history = new History(geometry, seed, true);
    for (int step = 0; step < 60; step++) {
      history.step(0);
      history.read();
    }
  }

  @ParameterizedTest
  @MethodSource("histories")
  void earlierReadsChangeNeitherTheWorldNorTheOrder(Geometry geometry, int seed) {
    History read = new History(geometry, seed, true);
    History unread = new History(geometry, seed, false);
    for (int step = 0; step < 12; step++) {
      read.step(0);
      read.read();
      unread.step(0);
    }

    assertThat(read.rows()).isEqualTo(unread.rows());
    for (double radius : new double[] {0, 2, 9, Double.POSITIVE_INFINITY}) {
      Vec3 centre = new Vec3(3, 3, 0);
      assertThat(read.space.within(centre, radius))
          .containsExactlyElementsOf(unread.space.within(centre, radius));
    }
  }

  /** One world. Its writes draw from one stream and its reads from another. */
  private static final class History {
    final World world = World.builder().module(SLEEP).build();
    final Query1<Position> placed = world.query(Position.class);
    final Neighbours found = new Neighbours();
    final Geometry geometry;
    final Space space;
    final Random writes;
    final Random reads;
    final int spread;
    final boolean reading;
    Runnable system = () -> {};

    History(Geometry geometry, int seed, boolean reading) {
      this.geometry = geometry;
      this.space = world.space("position", geometry);
      this.writes = new Random(seed * 7919L + geometry.toString().hashCode());
      this.reads = new Random(writes.nextLong());
      this.spread = seed % 6;
      this.reading = reading;
      world.addSystem("step", tick -> system.run());
      for (int i = spread == 0 ? 0 : spread == 5 ? 1100 : 400; i > 0; i--) {
        world.spawn(position(writes));
      }
    }

    /** Even, whole, clustered, or of every magnitude; now and then outside or not finite. */
    Position position(Random random) {
      boolean flat = geometry.getSize().size() != 3 && spread % 2 == 1;
      return new Position(
          coordinate(random, 30), coordinate(random, 20), flat ? 0 : coordinate(random, 7));
    }

    double coordinate(Random random, int size) {
      if (spread != 1 && random.nextInt(60) == 0) {
        return random.nextBoolean() ? ODD[random.nextInt(ODD.length)] : random.nextInt(-70, 70);
      }
      return switch (spread) {
        case 1, 2 -> random.nextInt(size);
        case 3 -> random.nextInt(2) * (size - 1) + random.nextInt(3) * 1e-9;
        case 4 -> Math.scalb(random.nextDouble(), random.nextInt(-40, 8));
        default -> random.nextDouble(size);
      };
    }

    void step(int depth) {
      switch (writes.nextInt(depth < 2 ? 12 : 5)) {
        case 0, 1, 2, 3, 4 -> {
          for (int i = writes.nextInt(4); i >= 0; i--) {
            writeOne();
          }
        }
        case 5 -> world.blueprint().set(position(writes)).spawn(writes.nextInt(1, 40));
        case 6 -> update();
        case 7 -> writeChunks(writes.nextBoolean());
        case 8 -> placed.each(position -> now(100, this::writeOne));
        case 9 -> world.atomically(() -> steps(depth));
        case 10 ->
            assertThatThrownBy(
                    () ->
                        world.atomically(
                            () -> {
                              throw new ArithmeticException("after " + steps(depth));
                            }))
                .isInstanceOf(ArithmeticException.class);
        default -> {
          if (depth == 0) {
            system = () -> steps(depth);
            world.tick();
          }
        }
      }
    }

    int steps(int depth) {
      int count = writes.nextInt(1, 4);
      for (int i = 0; i < count; i++) {
        step(depth + 1);
        read();
      }
      return count;
    }

    void writeOne() {
      List<Entity> all = world.group().including(Asleep.class).toList();
      if (all.isEmpty()) {
        return;
      }
      Entity entity = all.get(writes.nextInt(all.size()));
      Position to = position(writes);
      switch (writes.nextInt(12)) {
        case 0 -> world.spawn(to, new Red());
        case 1 -> world.despawn(entity);
        case 2 -> world.remove(entity, Position.class);
        case 3 -> world.set(entity, new Asleep());
        case 4 -> world.remove(entity, Asleep.class);
        case 5 -> world.set(entity, new Red());
        case 6 -> world.set(entity, "extra" + writes.nextInt(40), 1.0);
        case 7 -> world.patch(entity, Map.of("position", Map.of("x", to.x())));
        case 8 -> world.set(entity, "position", new Vec3(to.x(), to.y(), to.z()));
        case 9 -> world.copy(entity);
        default -> world.set(entity, to);
      }
    }

    void update() {
      int rarity = writes.nextBoolean() ? 1 : 50;
      placed.update(
          position -> {
            now(200, this::writeOne);
            return writes.nextInt(rarity) == 0 ? position(writes) : position;
          });
    }

    void writeChunks(boolean nest) {
      int rarity = writes.nextBoolean() ? 1 : 50;
      placed.chunks(
          chunk -> {
            double[] xs = chunk.writeDoubles("position.x");
            for (int i = chunk.getOffset(); i < chunk.getEnd(); i++) {
              xs[i] = writes.nextInt(rarity) == 0 ? coordinate(writes, 30) : xs[i];
              if (nest && writes.nextInt(400) == 0) {
                writeChunks(false);
              }
              now(200, this::writeOne);
            }
          });
    }

    /** Rarely writes, and as rarely reads. */
    void now(int rarity, Runnable write) {
      if (writes.nextInt(rarity) == 0) {
        write.run();
      }
      if (reads.nextInt(rarity) == 0) {
        read();
      }
    }

    void read() {
      if (!reading || reads.nextInt(4) == 0) {
        return;
      }
      Query1<Position> query =
          switch (reads.nextInt(4)) {
            case 0 -> placed.with(Red.class);
            case 1 -> placed.without(Red.class);
            default -> placed;
          };
      Space searched = query == placed ? space : space.among(query);
      List<Entity> entities = query.toList();
      List<Position> positions = entities.stream().map(e -> world.get(e, Position.class)).toList();
      // A long run of queries is what makes an index build its tree.
      for (int i = reads.nextInt(20) == 0 ? 60 : 1; i > 0; i--) {
        check(searched, entities, positions);
      }
    }

    void check(Space searched, List<Entity> entities, List<Position> positions) {
      int index = reads.nextInt(entities.size() + 1) - 1;
      Position at = index >= 0 && reads.nextBoolean() ? positions.get(index) : position(reads);
      long except = index >= 0 && reads.nextBoolean() ? entities.get(index).id() : 0;
      double radius =
          switch (reads.nextInt(8)) {
            case 0 -> ODD[reads.nextInt(ODD.length)];
            case 1 -> Math.scalb(1.0, reads.nextInt(-40, 6));
            case 2, 3 -> reads.nextInt(4);
            case 4 -> index < 0 ? 0 : distance(at, positions.get(reads.nextInt(index + 1)));
            default -> reads.nextDouble(5);
          };

      List<Object> expected = new ArrayList<>();
      boolean any = false;
      @Nullable Entity nearest = null;
      double least = 0;
      for (int i = 0; i < entities.size() && isFinite(at); i++) {
        Entity entity = entities.get(i);
        if (isFinite(positions.get(i))) {
          double distance = distance(at, positions.get(i));
          any |= distance <= radius;
          if (entity.id() != except && distance <= radius) {
            expected.addAll(List.of(entity.id(), positions.get(i)));
          }
          if (entity.id() != except && (nearest == null || distance < least)) {
            nearest = entity;
            least = distance;
          }
        }
      }

      searched.within(at.x(), at.y(), at.z(), radius, except, found);
      List<Object> actual = new ArrayList<>();
      for (int i = 0; i < found.size(); i++) {
        actual.addAll(List.of(found.id(i), new Position(found.x(i), found.y(i), found.z(i))));
      }
      assertThat(actual).as("within %s of %s", radius, at).isEqualTo(expected);
      List<Object> ids = expected.stream().filter(Long.class::isInstance).toList();
      LocationSearch hits = searched.newLocationSearch();
      for (boolean inOrder : new boolean[] {true, false}) {
        hits.within(at.x(), at.y(), at.z(), radius, world.access().locate(except), inOrder, false);
        LongStream hit =
            IntStream.range(0, hits.size()).mapToLong(hits::get).map(world.access()::idAt);
        assertThat((inOrder ? hit : hit.sorted()).<Object>mapToObj(id -> id).toList())
            .isEqualTo(ids);
      }
      assertThat(searched.anyWithin(at.x(), at.y(), at.z(), radius)).isEqualTo(any);
      assertThat(searched.nearest(at.x(), at.y(), at.z(), except))
          .as("nearest to %s", at)
          .isEqualTo(nearest == null ? 0 : nearest.id());
    }

    List<Object> rows() {
      List<Object> rows = new ArrayList<>();
      placed.eachWithEntity((entity, position) -> rows.add(List.of(entity, position)));
      return rows;
    }

    double distance(Position a, Position b) {
      return geometry.distance(a.x(), a.y(), a.z(), b.x(), b.y(), b.z());
    }

    static boolean isFinite(Position p) {
      return Double.isFinite(p.x()) && Double.isFinite(p.y()) && Double.isFinite(p.z());
    }
  }
}
