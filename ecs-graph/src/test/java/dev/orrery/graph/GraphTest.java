package dev.orrery.graph;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;
import static dev.orrery.graph.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that hold whether the relations are in their nodes' world or in a second one. */
@ParameterizedClass(name = "second world: {0}")
@ValueSource(booleans = {false, true})
class GraphTest {
  record Damage(double amount) {}

  record Health(double points) {}

  private final World world;
  private final World edges;
  private final Graph graph;
  private final Entity a;
  private final Entity b;
  private final Entity c;
  private final Entity d;

  GraphTest(boolean second) {
    GraphModule module = new GraphModule();
    world =
        World.builder()
            .module(second ? module.withSecondWorld("g", World::builder) : module)
            .build();
    graph = Graph.of(world, "g");
    edges = graph.getRelationWorld();
    a = world.spawn();
    b = world.spawn();
    c = world.spawn(new Health(1));
    d = world.spawn();
  }

  @Test
  void thereIsOneRelationForEachOrderedPair() {
    assertThat(graph.contains(a, b)).isFalse();
    Entity relation = graph.getOrSpawn(a, b);
    Entity inverse = graph.getOrSpawnInverse(relation);
    Entity loop = graph.getOrSpawn(a, a);
    Graph.of(world, "G").getOrSpawn(a, b);

    assertThat(graph.getOrSpawn(a, b)).isEqualTo(relation);
    assertThat(graph.find(b, a)).isEqualTo(inverse);
    assertThat(graph.getOrSpawnInverse(loop)).isEqualTo(loop);
    assertRefused(CONFLICT, "unique", () -> graph.spawn(a, b));
    assertThat(graph.relations()).containsExactly(relation, inverse, loop);
    assertThat(Graph.relationCounts(world)).containsExactly(entry("G", 1), entry("g", 3));
  }

  @Test
  void aRelationKnowsItsEnds() {
    Entity relation = graph.getOrSpawn(a, b);

    assertThat(List.of(graph.start(relation), graph.end(relation))).containsExactly(a, b);
    assertThat(graph.opposite(relation, a)).isEqualTo(b);
    assertThat(graph.opposite(relation, b)).isEqualTo(a);
    assertRefused(INVALID, "opposite", () -> graph.opposite(relation, c));
    assertRefused(NOT_FOUND, "no living relation", () -> graph.start(edges.spawn()));
  }

  @Test
  void aRelationStaysWithoutOtherComponentsUntilItIsDeleted() {
    Entity relation = graph.spawn(a, b, new Damage(1));
    edges.remove(relation, Damage.class);
    assertThat(graph.isRelation(relation)).isTrue();

    assertThat(graph.despawn(a, b)).isTrue();
    assertThat(graph.despawn(a, b)).isFalse();
    assertThat(graph.isRelation(relation)).isFalse();
    assertThat(Graph.relationCounts(world)).isEmpty();
  }

  @Test
  void despawningAnEndRemovesItsRelations() {
    graph.spawn(a, b);
    graph.spawn(c, b);
    graph.spawn(b, d);
    Entity kept = graph.spawn(a, c);

    world.despawn(b);

    assertThat(graph.relations()).containsExactly(kept);
    assertThat(graph.outgoing(a)).containsExactly(kept);
    assertRefused(INVALID, "living", () -> graph.getOrSpawn(a, b));
    assertRefused(INVALID, "living", () -> graph.getOrSpawn(b, a));
  }

  @Test
  void aLoopAndBothDirectionsEachGoOnce() {
    List<Entity> relations =
        List.of(
            graph.spawn(a, a, new Damage(1)),
            graph.spawn(a, b, new Damage(1)),
            graph.spawn(b, a, new Damage(1)));
    List<Entity> removed = new ArrayList<>();
    edges.observe("damage").onRemove(change -> removed.add(change.getEntity()));

    world.despawn(a);
    edges.flush();

    assertThat(removed).isEqualTo(relations);
  }

  @Test
  void aJoinGroupsByStartEndOrBoth() {
    Entity r1 = graph.spawn(a, c, new Damage(1));
    Entity r2 = graph.spawn(b, c);
    Entity r3 = graph.spawn(a, d, new Damage(1));
    assertThat(groups(graph.join(edges.group(), JoinMode.END)))
        .containsExactly(entry(c, List.of(r1, r2)), entry(d, List.of(r3)));
    assertThat(groups(graph.join(edges.group(), JoinMode.START)))
        .containsExactly(entry(a, List.of(r1, r3)), entry(b, List.of(r2)));

    Entity loop = graph.spawn(b, b);
    Join all = graph.join(edges.group(), JoinMode.ALL);
    assertThat(all).containsExactly(a, b, c, d);
    assertThat(all.relations(b)).containsExactly(r2, loop);
    assertThat(all.page(a.id(), 2)).containsExactly(b, c);

    Join hurt =
        graph.join(edges.query(Damage.class), JoinMode.END).narrow(world.query(Health.class));
    assertThat(groups(hurt)).containsExactly(entry(c, List.of(r1)));
    assertThat(hurt.relations(d)).isEmpty();
  }

  @Test
  void aQueryOfAnotherWorldIsRefused() {
    Group stray = World.builder().build().group();

    assertRefused(INVALID, "getRelationWorld", () -> graph.join(stray, JoinMode.END));
    assertRefused(INVALID, "getWorld", () -> graph.join(edges.group(), JoinMode.END).narrow(stray));
  }

  @Test
  void getOrSpawnInASystemSeesWhatWaits() {
    Entity old = graph.spawn(c, d);
    edges.addSystem(
        "relate",
        tick -> {
          Entity waiting = graph.getOrSpawn(a, b);
          edges.set(waiting, new Damage(2));
          assertThat(graph.getOrSpawn(a, b)).isEqualTo(waiting);
          assertThat(graph.getOrSpawnInverse(graph.getOrSpawnInverse(waiting))).isEqualTo(waiting);
          graph.despawn(c, d);
          assertThat(graph.getOrSpawn(c, d)).isNotEqualTo(old);
          assertThat(graph.relations()).containsExactly(old);
        });

    edges.tick();

    assertThat(graph.relations())
        .containsExactly(graph.find(a, b), graph.find(b, a), graph.find(c, d));
    assertThat(edges.get(graph.find(a, b), Damage.class)).isEqualTo(new Damage(2));
    assertThat(edges.getSkippedCommands()).isZero();
  }

  @Test
  void aWaitingRelationWhoseEndDiesNeverOutlivesIt() {
    edges.addSystem(
        "relate",
        tick -> {
          graph.getOrSpawn(a, b);
          world.despawn(b);
        });

    edges.tick();

    assertThat(graph.relations()).isEmpty();
    assertThat(graph.find(a, b)).isNull();
  }

  private static Map<Entity, List<Entity>> groups(Join join) {
    Map<Entity, List<Entity>> groups = new LinkedHashMap<>();
    join.each(groups::put);
    return groups;
  }

  @Test
  void aSystemRelatesAnEntityThatItHasSpawned() {
    List<Entity> spawned = new ArrayList<>();
    world.addSystem(
        "blast",
        tick -> {
          spawned.add(world.spawn());
          edges.set(graph.getOrSpawn(spawned.get(0), c), new Damage(5));
        });

    world.tick();

    assertThat(edges.get(graph.find(spawned.get(0), c), Damage.class)).isEqualTo(new Damage(5));
    assertThat(graph.incoming(c)).hasSize(1);
  }

  @Test
  void aRelationDoesNotOutliveASpawnThatIsSkippedOrDropped() {
    world.blueprint().key("taken").spawn();
    world.addSystem("skipped", tick -> graph.spawn(world.blueprint().key("taken").spawn(), c));
    world.addSystem(
        "dropped",
        tick -> {
          graph.spawn(c, world.spawn());
          throw new IllegalStateException("broken");
        });

    assertThatThrownBy(world::tick).hasMessageContaining("broken");

    assertThat(graph.relations()).isEmpty();
  }
}
