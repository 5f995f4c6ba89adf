package dev.orrery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Geometry;
import dev.orrery.ecs.Space;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.graph.GraphModule;
import dev.orrery.graph.JoinMode;
import org.junit.jupiter.api.Test;

/**
 * The explosion from DragonECS-Graphs. Each blast relates itself to what it hits, and a join by
 * victim applies the damage, so that exactly one hit is credited with a kill.
 */
class ExplosionExampleTest {
  record Position(double x, double y) {}

  record Explosion(double damage, double radius) {}

  record Health(double points) {}

  record Damage(double amount) {}

  record Kill() {}

  @Test
  void inOneWorld() {
    explode(World.builder().module(new GraphModule()).build());
  }

  @Test
  void withTheHitsInASecondWorld() {
    explode(
        World.builder().module(new GraphModule().withSecondWorld("hits", World::builder)).build());
  }

  private static void explode(World world) {
    Graph hits = Graph.of(world, "hits");
    World hitWorld = hits.getRelationWorld();

    var blasts = world.query(Explosion.class);
    Space targets = world.space("position", Geometry.unbounded()).among(world.query(Health.class));
    world.addSystem(
        "blast",
        tick ->
            blasts.eachWithEntity(
                (blast, explosion) -> {
                  for (Entity victim : targets.within(blast, explosion.radius())) {
                    hitWorld.set(hits.getOrSpawn(blast, victim), new Damage(explosion.damage()));
                  }
                }));

    var damaging = hitWorld.query(Damage.class);
    world.addSystem(
        "hurt",
        tick ->
            hits.join(damaging, JoinMode.END)
                .each(
                    (victim, itsHits) -> {
                      for (Entity hit : itsHits) {
                        double before = world.get(victim, Health.class).points();
                        double after = before - hitWorld.get(hit, Damage.class).amount();
                        world.set(victim, new Health(after));
                        if (before > 0 && after <= 0) {
                          hitWorld.set(hit, new Kill());
                        }
                      }
                    }));

    Entity bunker = world.spawn(new Position(0, 0), new Health(100));
    Entity depot = world.spawn(new Position(40, 0), new Health(50));
    world.spawn(new Position(4, 0), new Explosion(60, 5));
    Entity second = world.spawn(new Position(-3, 0), new Explosion(60, 5));
    world.spawn(new Position(0, 3), new Explosion(60, 5));
    world.tick();

    assertThat(world.get(bunker, Health.class)).isEqualTo(new Health(-80));
    assertThat(world.get(depot, Health.class)).isEqualTo(new Health(50));
    assertThat(hitWorld.query(Kill.class)).containsExactly(hits.find(second, bunker));

    // A blast takes its hits with it, in whichever world they are.
    blasts.forEach(world::despawn);
    assertThat(hits.relations()).isEmpty();
  }
}
