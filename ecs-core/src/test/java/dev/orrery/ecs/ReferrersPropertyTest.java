package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A mirror hears of just those entities whose references have died, however they were written. */
class ReferrersPropertyTest {
  record Link(Entity to, List<Entity> also) {}

  @Test
  void aDeathIsAChangeOfItsHoldersAndOfNoOthers() {
    World world = World.builder().build();
    Random random = new Random(1);
    List<Entity> targets = new ArrayList<>(world.blueprint().spawn(300));
    Supplier<Entity> anyTarget = () -> targets.get(random.nextInt(targets.size()));
    Supplier<Link> anyLink = () -> new Link(anyTarget.get(), List.of(anyTarget.get()));
    Map<Entity, Link> links = new TreeMap<>();
    for (int i = 0; i < 400; i++) {
      Link link = anyLink.get();
      links.put(world.spawn(link), link);
    }
    List<Entity> holders = List.copyOf(links.keySet());
    List<Entity> heard = new ArrayList<>();
    world
        .observe("link")
        .onFlush(changes -> changes.forEach(change -> heard.add(change.getEntity())));

    // So many references are overwritten that the index is built anew several times.
    for (int round = 0; round < 200; round++) {
      for (int i = random.nextInt(100); i > 0; i--) {
        Entity holder = holders.get(random.nextInt(holders.size()));
        links.put(holder, anyLink.get());
        world.set(holder, links.get(holder));
      }
      world.flush();
      heard.clear();
      Entity dead = targets.remove(random.nextInt(targets.size()));

      world.despawn(dead);
      world.flush();

      assertThat(heard)
          .isEqualTo(
              holders.stream()
                  .filter(
                      holder ->
                          dead.equals(links.get(holder).to)
                              || links.get(holder).also.contains(dead))
                  .toList());
    }
  }
}
