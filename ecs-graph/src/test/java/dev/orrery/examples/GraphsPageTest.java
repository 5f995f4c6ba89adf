package dev.orrery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.graph.Graph;
import dev.orrery.graph.GraphModule;
import dev.orrery.graph.JGraphTView;
import dev.orrery.graph.JoinMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.junit.jupiter.api.Test;

/** The snippets of docs/graphs.md. */
class GraphsPageTest {
  record Damage(double points) {}

  record Length(double metres) {}

  @Test
  void hitsAreJoinedByTheirVictim() {
    Map<Entity, List<Entity>> joined = new HashMap<>();
    World world = World.builder().module(new GraphModule()).build();
    Graph hits = Graph.of(world, "hits");
    Entity blast = world.spawn();
    Entity victim = world.spawn();
    world.set(hits.getOrSpawn(blast, victim), new Damage(60));
    hits.join(world.query(Damage.class), JoinMode.END)
        .each((node, itsHits) -> joined.put(node, itsHits));
    assertThat(joined).isEqualTo(Map.of(victim, List.of(hits.find(blast, victim))));
  }

  @Test
  void aSecondWorldHoldsTheRelations() {
    World world =
        World.builder().module(new GraphModule().withSecondWorld("hits", World::builder)).build();
    Graph hits = Graph.of(world, "hits");
    World hitWorld = hits.getRelationWorld();
    hits.spawn(world.spawn(), world.spawn());
    assertThat(List.of(world.getEntityCount(), hitWorld.getEntityCount())).containsExactly(2, 1);
  }

  @Test
  void theShortestWayIsFound() {
    World world = World.builder().module(new GraphModule()).build();
    Graph roads = Graph.of(world, "roads");
    Entity home = world.spawn();
    Entity park = world.spawn();
    Entity work = world.spawn();
    roads.spawn(home, work, new Length(900));
    roads.spawn(home, park, new Length(300));
    roads.spawn(park, work, new Length(400));
    var view = JGraphTView.of(roads, road -> world.get(road, Length.class).metres());
    var path = DijkstraShortestPath.findPathBetween(view, home, work);
    assertThat(path.getVertexList()).containsExactly(home, park, work);
  }
}
