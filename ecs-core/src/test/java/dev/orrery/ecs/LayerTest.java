package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LayerTest {
  record Position(double x, double y) {}

  private final World world = World.builder().build();

  @Test
  void aSystemWritesALayerAsTheManualShows() {

    Layer scent = world.getLayers().declare("scent", Type.FLOAT, 100, 100);
    world.addSystem("mark", tick -> scent.setDouble(3, 2, 1));
    world.addSystem(
        "fade",
        tick -> {
          double[] cells = scent.writeDoubles();
          for (int i = 0; i < cells.length; i++) {
            cells[i] *= 0.9;
          }
        });
    world.tick();
    assertThat(scent.getDouble(3, 2)).isEqualTo(0.9);
    assertThat(scent.readDoubles()[203]).isEqualTo(0.9);
  }

  @Test
  void eachTypeIsInSnapshotsAndChecksums() {
    Layers layers = world.getLayers();
    Set<String> checksums = new HashSet<>(Set.of(world.checksum()));
    Layer heat = layers.declare("heat", Type.FLOAT, 3, 2);
    Layer grass = layers.declare("grass", Type.INT, 300, 200);
    Layer wall = layers.declare("wall", Type.BOOL, 1, 5);
    for (Runnable write :
        List.<Runnable>of(
            () -> {},
            () -> heat.setDouble(2, 1, -0.5),
            () -> grass.setLong(299, 199, Long.MIN_VALUE),
            () -> wall.setBoolean(0, 4, true))) {
      write.run();
      assertThat(checksums.add(world.checksum())).isTrue();
    }
    Snapshot snapshot = world.snapshot();
    String taken = world.checksum();
    grass.writeLongs()[0] = 1;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    snapshot.writeTo(bytes);
    World copy =
        World.builder().restore(Snapshot.read(new ByteArrayInputStream(bytes.toByteArray())));
    assertThat(copy.checksum()).isEqualTo(taken);
    assertThat(copy.getLayers().getNames()).containsExactly("grass", "heat", "wall");
    assertThat(copy.getLayers().get("WALL").readBooleans())
        .containsExactly(false, false, false, false, true);
  }

  @Test
  void anAtomicWriteThatFailsIsUndone() {
    Layer grass = world.getLayers().declare("grass", Type.INT, 2, 1);
    grass.setLong(0, 0, 7);
    assertThatThrownBy(
            () ->
                world.atomically(
                    () -> {
                      grass.setLong(1, 0, 1);
                      Arrays.fill(grass.writeLongs(), 2);
                      world.getLayers().delete("grass");
                      return world.getLayers().declare("more", Type.STRING, 1, 1);
                    }))
        .hasMessageContaining("Use float, int or bool");
    assertThat(grass.readLongs()).containsExactly(7, 0);
    assertThat(world.getLayers().getNames()).containsExactly("grass");
  }

  @Test
  void mistakesAreRefused() {
    Layer grass = world.getLayers().declare("grass", Type.INT, 2, 2);
    world.spawn(new Position(0, 0));
    assertThatThrownBy(() -> grass.getLong(2, 0)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> grass.getDouble(0, 0)).hasMessageContaining("holds the type int");
    assertThatThrownBy(() -> world.getLayers().declare("grass", Type.INT, 3, 2))
        .hasMessageContaining("Delete it first");
    assertThatThrownBy(() -> world.getLayers().declare("position", Type.INT, 2, 2))
        .hasMessageContaining("a component has that name");
    assertThatThrownBy(() -> world.getComponents().declare("Grass", Type.INT))
        .hasMessageContaining("a layer has that name");
  }
}
