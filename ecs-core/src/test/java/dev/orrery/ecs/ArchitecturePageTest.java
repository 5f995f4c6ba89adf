package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The write that docs/architecture.md follows. */
class ArchitecturePageTest {
  record Health(int now) {}

  private final World world = World.builder().build();

  @Test
  void theObserverHearsOfAnAddAndThenOfAChange() {
    List<String> heard = new ArrayList<>();
    Entity knight = world.spawn();
    Store<Health> healths = world.store(Health.class);
    world
        .observe(Health.class)
        .onAddOrChange((entity, health, old) -> heard.add(old + " to " + health));
    world.addSystem("heal", tick -> healths.set(knight, new Health(100)));
    world.tick();
    healths.set(knight, new Health(5));
    world.flush();
    assertThat(heard)
        .containsExactly("null to Health[now=100]", "Health[now=100] to Health[now=5]");
  }
}
