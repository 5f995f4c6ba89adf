package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChunkTest {
  record Position(double x, double y) {}

  record Mixed(boolean z, int i, long l, float f, byte small) {}

  private final World world = World.builder().build();
  private final Query1<Position> positions = world.query(Position.class);
  private final List<String> told = new ArrayList<>();

  private void observe() {
    world
        .observe(Position.class)
        .onChange(
            (e, now, old) ->
                told.add("%d: %s,%s to %s,%s".formatted(e.id(), old.x, old.y, now.x, now.y)));
  }

  private static void addOneToX(Chunk chunk) {
    double[] x = chunk.writeDoubles("position.x");
    for (int i = chunk.getOffset(); i < chunk.getEnd(); i++) {
      x[i]++;
    }
  }

  @Test
  void everyWidthIsLentAndObserved() {
    Entity entity = world.spawn(new Mixed(false, 1, 2, 3, (byte) 4));
    List<Mixed> values = new ArrayList<>();
    world.observe(Mixed.class).onChange((e, now, old) -> values.addAll(List.of(old, now)));
    world
        .query(Mixed.class)
        .chunks(
            chunk -> {
              assertThat(chunk.entity(0)).isEqualTo(entity);
              chunk.writeBooleans("mixed.z")[0] = !chunk.readBooleans("mixed.z")[0];
              chunk.writeInts("mixed.i")[0] += chunk.readInts("mixed.small")[0];
              chunk.writeLongs("MIXED.L")[0] += chunk.readLongs("mixed.l")[0];
              chunk.writeFloats("mixed.f")[0] += chunk.readFloats("mixed.f")[0];
            });
    world.flush();
    assertThat(values)
        .containsExactly(new Mixed(false, 1, 2, 3, (byte) 4), new Mixed(true, 5, 4, 6, (byte) 4));
  }

  @Test
  void observersHearOfExactlyTheRowsThatDiffer() {
    world.blueprint().set(new Position(0, 0)).spawn(3000);
    observe();
    positions.chunks(
        chunk -> {
          double[] y = chunk.writeDoubles("position.y");
          for (int i = chunk.getOffset(); i < chunk.getEnd(); i++) {
            y[i] = List.of(1023, 1024, 2999).contains(i) ? -0.0 : 0;
          }
        });
    world.flush();
    assertThat(told)
        .containsExactly(
            "1024: 0.0,0.0 to 0.0,-0.0", "1025: 0.0,0.0 to 0.0,-0.0", "3000: 0.0,0.0 to 0.0,-0.0");
  }

  @Test
  void chunksAreTheSameWhoeverIsObserving() {
    world.blueprint().set(new Position(0, 0)).spawn(3000);
    List<Integer> alone = new ArrayList<>();
    List<Integer> observed = new ArrayList<>();
    positions.chunks(chunk -> alone.add(chunk.getLength()));
    observe();
    positions.chunks(chunk -> observed.add(chunk.getLength()));
    assertThat(observed).isEqualTo(alone);
    assertThat(alone.stream().mapToInt(length -> length).sum()).isEqualTo(3000);
  }

  @Test
  void rawAndPointWritesMixAndAreUndone() {
    List<Entity> all = world.blueprint().set(new Position(0, 0)).spawn(3000);
    observe();
    failAtomically(
        world,
        () ->
            positions.chunks(
                chunk -> {
                  addOneToX(chunk);
                  List.of(0, 1500, 2999).forEach(i -> world.set(all.get(i), new Position(7, 8)));
                  addOneToX(chunk);
                }));
    world.flush();
    assertThat(positions.find(p -> !p.equals(new Position(0, 0)))).isNull();
    assertThat(told).isEmpty();
  }

  @Test
  void aPointWriteAfterARawOneKeepsTheOldValue() {
    Entity entity = world.spawn(new Position(0, 0));
    observe();
    positions.chunks(
        chunk -> {
          addOneToX(chunk);
          world.set(entity, new Position(1, 5));
        });
    world.flush();
    assertThat(told).containsExactly("1: 0.0,0.0 to 1.0,5.0");
  }

  @Test
  void anOuterChunkMayBeWrittenInsideAnInnerOne() {
    world.spawn(new Position(0, 0));
    observe();
    positions.chunks(
        outer -> {
          double[] x = outer.writeDoubles("position.x");
          positions.chunks(
              inner -> {
                x[0] = 1;
                inner.writeDoubles("position.y")[0] = 2;
                addOneToX(inner);
              });
        });
    world.flush();
    assertThat(told).containsExactly("1: 0.0,0.0 to 2.0,2.0");
  }

  @Test
  void aStructMayGrowWhileItIsLent() {
    Entity entity = world.blueprint().set("stats", Map.of("m", 1)).spawn();
    world.observe("stats").onChange(change -> told.add(change.getCurrent().toString()));
    world
        .group("stats")
        .chunks(
            chunk -> {
              chunk.writeDoubles("stats.m")[0]++;
              world.patch(entity, Map.of("stats", Map.of("a", 5)));
              chunk.writeDoubles("stats.m")[0] += chunk.readDoubles("stats.a")[0];
            });
    world.flush();
    assertThat(told).containsExactly("entity 1 {stats={m=7.0, a=5.0}}");
  }

  @Test
  void aWrongRequestSaysWhatIsThere() {
    world.spawn(new Mixed(false, 1, 2, 3, (byte) 4));
    List<Chunk> kept = new ArrayList<>();
    world
        .group()
        .chunks(
            chunk -> {
              kept.add(chunk);
              assertThat(chunk.contains("position")).isFalse();
              assertRefused(INVALID, () -> chunk.readDoubles("position.x"), "have no position");
              assertRefused(INVALID, () -> chunk.readDoubles("mixed.f"), "stored as float[]");
              assertRefused(INVALID, () -> chunk.readInts("mixed.smal"), "Did you mean 'small'?");
              assertRefused(INVALID, () -> chunk.readInts("mixed"), "Name one of its fields");
              assertRefused(INVALID, () -> chunk.writeInts("mixed.small"), "values are checked");
            });
    assertThatIllegalStateException()
        .isThrownBy(() -> kept.get(0).writeInts("mixed.i"))
        .withMessageContaining("after its callback");
  }
}
