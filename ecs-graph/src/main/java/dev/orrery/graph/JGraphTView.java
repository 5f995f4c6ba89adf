package dev.orrery.graph;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Query;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jgrapht.GraphType;
import org.jgrapht.graph.AbstractGraph;
import org.jgrapht.graph.DefaultGraphType;
import org.jspecify.annotations.Nullable;

/**
 * Shows a {@link Graph} to JGraphT's algorithms. Only this class needs {@code
 * org.jgrapht:jgrapht-core}, which its users add themselves.
 *
 * <p>A view is live and read-only. Its edges are the relations that a query would show, so not
 * those that are inactive or in a prefab, and its vertices are their ends. The sets of all vertices
 * and all edges are collected on each call; the rest costs in proportion to a vertex's degree.
 */
public final class JGraphTView {
  private JGraphTView() {}

  /** A view in which every edge weighs 1. */
  public static org.jgrapht.Graph<Entity, Entity> of(Graph graph) {
    return new View(graph, false, relation -> org.jgrapht.Graph.DEFAULT_EDGE_WEIGHT);
  }

  /** A view that asks for the weight of each relation when it needs it. */
  public static org.jgrapht.Graph<Entity, Entity> of(Graph graph, ToDoubleFunction<Entity> weight) {
    return new View(graph, true, weight);
  }

  private static final class View extends AbstractGraph<Entity, Entity> {
    private final Graph graph;
    private final Query<?> shown;
    private final GraphType type;
    private final ToDoubleFunction<Entity> weight;

    View(Graph graph, boolean weighted, ToDoubleFunction<Entity> weight) {
      this.graph = graph;
      this.weight = weight;
      shown = graph.matching(graph.getRelationWorld().group());
      type =
          new DefaultGraphType.Builder()
              .directed()
              .allowSelfLoops(true)
              .allowMultipleEdges(false)
              .weighted(weighted)
              .modifiable(false)
              .build();
    }

    @Override
    public GraphType getType() {
      return type;
    }

    @Override
    public Set<Entity> vertexSet() {
      return inOrder(graph.join(shown, JoinMode.ALL).nodes());
    }

    @Override
    public Set<Entity> edgeSet() {
      return inOrder(graph.relations(shown));
    }

    @Override
    public boolean containsVertex(@Nullable Entity vertex) {
      return vertex != null
          && (graph.outgoing(vertex).stream().anyMatch(shown::contains)
              || graph.incoming(vertex).stream().anyMatch(shown::contains));
    }

    @Override
    public boolean containsEdge(@Nullable Entity edge) {
      return edge != null && shown.contains(edge) && graph.isRelation(edge);
    }

    @Override
    public @Nullable Entity getEdge(@Nullable Entity source, @Nullable Entity target) {
      Entity edge = source == null || target == null ? null : graph.find(source, target);
      return containsEdge(edge) ? edge : null;
    }

    @Override
    public @Nullable Set<Entity> getAllEdges(Entity source, Entity target) {
      Entity edge = getEdge(source, target);
      if (edge != null) {
        return Set.of(edge);
      }
      return containsVertex(source) && containsVertex(target) ? Set.of() : null;
    }

    @Override
    public Set<Entity> outgoingEdgesOf(Entity vertex) {
      return edges(vertex, graph.outgoing(vertex).stream());
    }

    @Override
    public Set<Entity> incomingEdgesOf(Entity vertex) {
      return edges(vertex, graph.incoming(vertex).stream());
    }

    @Override
    public Set<Entity> edgesOf(Entity vertex) {
      return edges(
          vertex, Stream.concat(graph.outgoing(vertex).stream(), graph.incoming(vertex).stream()));
    }

    private Set<Entity> edges(Entity vertex, Stream<Entity> relations) {
      List<Entity> edges = relations.filter(shown::contains).toList();
      if (edges.isEmpty()) {
        assertVertexExist(vertex);
      }
      return inOrder(edges);
    }

    @Override
    public int outDegreeOf(Entity vertex) {
      return outgoingEdgesOf(vertex).size();
    }

    @Override
    public int inDegreeOf(Entity vertex) {
      return incomingEdgesOf(vertex).size();
    }

    @Override
    public int degreeOf(Entity vertex) {
      return outDegreeOf(vertex) + inDegreeOf(vertex);
    }

    @Override
    public Entity getEdgeSource(Entity edge) {
      return graph.start(edge);
    }

    @Override
    public Entity getEdgeTarget(Entity edge) {
      return graph.end(edge);
    }

    @Override
    public double getEdgeWeight(Entity edge) {
      return weight.applyAsDouble(edge);
    }

    @Override
    public @Nullable Supplier<Entity> getVertexSupplier() {
      return null;
    }

    @Override
    public @Nullable Supplier<Entity> getEdgeSupplier() {
      return null;
    }

    @Override
    public Entity addVertex() {
      throw readOnly();
    }

    @Override
    public boolean addVertex(Entity vertex) {
      throw readOnly();
    }

    @Override
    public Entity addEdge(Entity source, Entity target) {
      throw readOnly();
    }

    @Override
    public boolean addEdge(Entity source, Entity target, Entity edge) {
      throw readOnly();
    }

    @Override
    public boolean removeVertex(Entity vertex) {
      throw readOnly();
    }

    @Override
    public Entity removeEdge(Entity source, Entity target) {
      throw readOnly();
    }

    @Override
    public boolean removeEdge(Entity edge) {
      throw readOnly();
    }

    @Override
    public void setEdgeWeight(Entity edge, double value) {
      throw readOnly();
    }

    private static Set<Entity> inOrder(List<Entity> entities) {
      return Collections.unmodifiableSet(new LinkedHashSet<>(entities));
    }

    private static UnsupportedOperationException readOnly() {
      return new UnsupportedOperationException(
          "Cannot change a graph through its JGraphT view. Use the Graph or its world.");
    }
  }
}
