package dev.orrery.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import java.util.Set;
import org.jgrapht.alg.connectivity.ConnectivityInspector;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.junit.jupiter.api.Test;

class JGraphTViewTest {
  record Length(double metres) {}

  private final World world =
      World.builder().module(new GraphModule()).module(new RelationTest.Parts()).build();
  private final Graph roads = Graph.of(world, "roads");
  private final Entity a = world.spawn();
  private final Entity b = world.spawn();
  private final Entity c = world.spawn();
  private final Entity ab = roads.spawn(a, b, new Length(1));
  private final Entity bc = roads.spawn(b, c, new Length(2));
  private final Entity ac = roads.spawn(a, c, new Length(9));

  @Test
  void shortestPathsFollowTheWeightsAndTheWorld() {
    var view = JGraphTView.of(roads, road -> world.get(road, Length.class).metres());

    assertThat(DijkstraShortestPath.findPathBetween(view, a, c).getEdgeList())
        .containsExactly(ab, bc);
    assertThat(DijkstraShortestPath.findPathBetween(JGraphTView.of(roads), a, c).getWeight())
        .isEqualTo(1);
    assertThat(DijkstraShortestPath.findPathBetween(view, c, a)).isNull();
    world.despawn(b);
    assertThat(DijkstraShortestPath.findPathBetween(view, a, c).getWeight()).isEqualTo(9);
  }

  @Test
  void itShowsOnlyItsOwnGraphsVisibleRelations() {
    Entity island = world.spawn();
    roads.spawn(island, island);
    Entity ferry = Graph.of(world, "ferries").spawn(a, island);
    world.set(roads.spawn(c, island), new RelationTest.Template());
    var view = JGraphTView.of(roads);

    assertThat(new ConnectivityInspector<>(view).connectedSets())
        .containsExactly(Set.of(a, b, c), Set.of(island));
    assertThat(view.edgeSet()).hasSize(4);
    assertThat(view.containsEdge(ferry)).isFalse();
    assertThat(view.getAllEdges(c, island)).isEmpty();
    assertThat(view.getAllEdges(a, c)).containsExactly(ac);
    assertThat(view.getAllEdges(a, ferry)).isNull();
    assertThat(view.edgesOf(island)).hasSize(1);
    assertThat(view.degreeOf(island)).isEqualTo(2);
    assertThatThrownBy(() -> view.edgesOf(ferry)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void itRefusesChanges() {
    var view = JGraphTView.of(roads);

    assertThatThrownBy(() -> view.removeEdge(ab)).isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> view.addEdge(c, a)).isInstanceOf(UnsupportedOperationException.class);
    assertThat(view.getType().isModifiable()).isFalse();
  }
}
