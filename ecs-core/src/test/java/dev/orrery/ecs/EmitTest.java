package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.failAtomically;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EmitTest {
  private final World world = World.builder().build();
  private final List<List<Emitted>> heard = new ArrayList<>();
  private final Registration listener = world.onEmit(heard::add);

  @Test
  void eventsGoOutTogetherAtTheNextFlushWithCopiesOfTheirData() {
    Entity source = world.spawn();
    List<Long> data = new ArrayList<>(List.of(1L));
    Emitted first = world.emit("a", source, Map.of("list", data));
    Emitted second = world.emit("b", null, Map.of());
    data.clear();
    assertThat(heard).isEmpty();
    world.flush();
    world.flush();
    assertThat(heard).containsExactly(List.of(first, second));
    assertThat(first.getSource()).isEqualTo(source);
    assertThat(first.getData()).isEqualTo(Map.of("list", List.of(1L)));
  }

  @Test
  void anUndoneEventIsNeverHeard() {
    Emitted kept = world.emit("kept", null, Map.of());
    failAtomically(world, () -> world.emit("undone", null, Map.of()));
    world.flush();
    assertThat(heard).containsExactly(List.of(kept));
  }

  @Test
  void eventsDoNotWaitForAListener() {
    listener.close();
    world.emit("lost", null, Map.of());
    world.flush();
    world.onEmit(heard::add);
    world.flush();
    assertThat(heard).isEmpty();
  }

  @Test
  void aListenerMayNotWrite() {
    world.onEmit(events -> world.spawn());
    world.emit("a", null, Map.of());
    assertThatExceptionOfType(SystemFailedException.class).isThrownBy(world::flush);
    assertThat(world.getEntityCount()).isZero();
  }
}
