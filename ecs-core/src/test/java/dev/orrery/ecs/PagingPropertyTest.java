package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagingPropertyTest {
  private final World world = World.builder().build();
  private final TreeSet<Entity> living = new TreeSet<>();
  private final TreeSet<Entity> marked = new TreeSet<>();

  /** The first entities stay, and later ones mostly die, so ids lie densely and far apart. */
  @ParameterizedTest
  @ValueSource(ints = {1, 10, 500})
  void aPageIsTheNextMatchesInIdOrderWhileTheWorldChanges(int oneIn) {
    Random random = new Random(oneIn);
    Group some = world.group("mark");
    for (int round = 0; round < 60; round++) {
      for (int i = 0; i < 500; i++) {
        spawn(random.nextInt(oneIn) == 0);
      }
      for (Entity entity : List.copyOf(living.tailSet(new Entity(300)))) {
        if (entity.id() % 97 != 0 && random.nextInt(3) > 0) {
          world.despawn(entity);
          living.remove(entity);
          marked.remove(entity);
        }
      }
      world.flush();
      for (long after :
          new long[] {-5, 0, 290, random.nextInt(500 * (round + 1)), Long.MAX_VALUE}) {
        int limit = random.nextInt(3) == 0 ? Integer.MAX_VALUE : random.nextInt(200);
        assertThat(some.page(after, limit)).isEqualTo(pageOf(marked, after, limit));
        assertThat(world.group().page(after, limit)).isEqualTo(pageOf(living, after, limit));
      }
    }
  }

  private void spawn(boolean mark) {
    Entity entity = world.blueprint().set("mark", mark ? true : null).spawn();
    living.add(entity);
    if (mark) {
      marked.add(entity);
    }
  }

  private static List<Entity> pageOf(NavigableSet<Entity> all, long after, int limit) {
    return all.tailSet(new Entity(after), false).stream().limit(limit).toList();
  }
}
