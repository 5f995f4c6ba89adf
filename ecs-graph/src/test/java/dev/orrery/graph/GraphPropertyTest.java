package dev.orrery.graph;

import static dev.orrery.graph.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Applies seeded random operations to two graphs and to a plain map, and compares them. */
class GraphPropertyTest {
  private static final List<String> NAMES = List.of("g", "h");

  private static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private World world;
  private Random random;
  private boolean apart;
  private List<Entity> nodes = new ArrayList<>();

  /** In the order made, which within a graph is that of ids. */
  private Map<Relation, Entity> relations = new LinkedHashMap<>();

  static IntStream seeds() {
    return IntStream.range(0, 16);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theGraphsAgreeWithThePlainModel(int seed) {
    random = new Random(seed * 7919L);
    apart = seed % 2 == 1;
    GraphModule module = new GraphModule();
    world =
        World.builder()
            .module(apart ? module.withSecondWorld("h", World::builder) : module)
            .build();
    for (int step = 0; step < 300; step++) {
      if (!apart && random.nextInt(10) == 0) {
        failAtomically();
      } else {
        operate();
      }
      assertThat(world.getEntityCount()).isEqualTo(nodes.size());
      NAMES.forEach(name -> compare(Graph.of(world, name)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void restoredGraphsHaveTheFutureOfTheOriginals(int seed) {
    World.Builder builder = World.builder().module(new GraphModule());
    List<String> straight = checksums(builder.build(), seed, UnaryOperator.identity());
    UnaryOperator<World> restore =
        original -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          original.snapshot().writeTo(bytes);
          return builder.restore(Snapshot.read(new ByteArrayInputStream(bytes.toByteArray())));
        };
    assertThat(checksums(builder.build(), seed, restore)).isEqualTo(straight);
  }

  private List<String> checksums(World first, int seed, UnaryOperator<World> interruption) {
    world = first;
    random = new Random(seed);
    nodes.clear();
    relations.clear();
    List<String> checksums = new ArrayList<>();
    while (checksums.size() < 300) {
      operate();
      if (random.nextInt(15) == 0) {
        world = interruption.apply(world);
        NAMES.forEach(name -> compare(Graph.of(world, name)));
      }
      checksums.add(world.checksum());
    }
    return checksums;
  }

  private void failAtomically() {
    List<Entity> nodesBefore = new ArrayList<>(nodes);
    Map<Relation, Entity> relationsBefore = new LinkedHashMap<>(relations);
    assertThatThrownBy(
            () ->
                world.atomically(
                    () -> {
                      IntStream.range(0, 5).forEach(i -> operate());
                      throw new Abandoned();
                    }))
        .isInstanceOf(Abandoned.class);
    nodes = nodesBefore;
    relations = relationsBefore;
  }

  private void operate() {
    int choice = random.nextInt(20);
    if (choice < 2 || nodes.size() < 3) {
      nodes.add(world.spawn());
      return;
    }
    Graph graph = Graph.of(world, NAMES.get(random.nextInt(2)));
    Relation pair = new Relation(graph.getName(), pick(), pick());
    Entity known = relations.get(pair);
    assertThat(graph.find(pair.start(), pair.end())).isEqualTo(known);
    if (choice < 14 && known != null) {
      assertThat(graph.getOrSpawn(pair.start(), pair.end())).isEqualTo(known);
      assertRefused(
          WorldException.Kind.CONFLICT, "unique", () -> graph.spawn(pair.start(), pair.end()));
    } else if (choice < 14) {
      relations.put(pair, graph.getOrSpawn(pair.start(), pair.end()));
      if (isAmongNodes(pair)) {
        nodes.add(relations.get(pair));
      }
    } else if (choice < 18) {
      assertThat(graph.despawn(pair.start(), pair.end())).isEqualTo(known != null);
      forget(pair);
    } else {
      world.despawn(pair.start());
      forget(pair.start());
      assertRefused(
          WorldException.Kind.INVALID, "living", () -> graph.getOrSpawn(pair.start(), pair.end()));
    }
  }

  /** Favours the oldest, so that pairs repeat. */
  private Entity pick() {
    return nodes.get(random.nextInt(random.nextBoolean() ? 3 : nodes.size()));
  }

  private boolean isAmongNodes(Relation relation) {
    return !(apart && relation.graph().equals("h"));
  }

  private void forget(Relation relation) {
    Entity entity = relations.remove(relation);
    if (entity != null && isAmongNodes(relation)) {
      forget(entity);
    }
  }

  private void forget(Entity node) {
    nodes.remove(node);
    for (Relation relation : List.copyOf(relations.keySet())) {
      boolean itself = isAmongNodes(relation) && node.equals(relations.get(relation));
      if (itself || relation.start().equals(node) || relation.end().equals(node)) {
        forget(relation);
      }
    }
  }

  private void compare(Graph graph) {
    List<Entity> all = select(graph, relation -> true);
    assertThat(graph.relations()).isEqualTo(all);
    assertThat(Graph.relationCounts(world).getOrDefault(graph.getName(), 0)).isEqualTo(all.size());
    Group any = graph.getRelationWorld().group();
    Join starts = graph.join(any, JoinMode.START);
    Join ends = graph.join(any, JoinMode.END);
    Join both = graph.join(any, JoinMode.ALL);
    List<Entity> touched = new ArrayList<>();
    for (Entity node : nodes) {
      List<Entity> from = select(graph, r -> r.start().equals(node));
      List<Entity> to = select(graph, r -> r.end().equals(node));
      List<Entity> either = select(graph, r -> r.start().equals(node) || r.end().equals(node));
      assertThat(
              List.of(
                  graph.outgoing(node),
                  graph.incoming(node),
                  starts.relations(node),
                  ends.relations(node),
                  both.relations(node)))
          .isEqualTo(List.of(from, to, from, to, either));
      if (!either.isEmpty()) {
        touched.add(node);
      }
    }
    assertThat(both.nodes()).isEqualTo(touched);
  }

  private List<Entity> select(Graph graph, Predicate<Relation> test) {
    return relations.keySet().stream()
        .filter(relation -> relation.graph().equals(graph.getName()) && test.test(relation))
        .map(relations::get)
        .toList();
  }
}
