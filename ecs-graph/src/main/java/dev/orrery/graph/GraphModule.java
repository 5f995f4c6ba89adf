package dev.orrery.graph;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Gives a world the component {@link Relation}, and any number of {@link Graph}s. It is immutable,
 * and one serves any number of worlds.
 */
public final class GraphModule implements WorldModule {
  private final Map<String, Supplier<World.Builder>> secondWorlds;

  /** Makes a module whose graphs keep their relations in the world of their nodes. */
  public GraphModule() {
    this(Map.of());
  }

  private GraphModule(Map<String, Supplier<World.Builder>> secondWorlds) {
    this.secondWorlds = secondWorlds;
  }

  /**
   * A module like this one, in which a graph keeps its relations in a world of their own, {@link
   * Graph#getRelationWorld}. Use both worlds from one thread. Ticks, commands, atomic writes,
   * copies and snapshots stay within each.
   *
   * @param settings gives a new builder for each second world, such as {@code World::builder}
   */
  public GraphModule withSecondWorld(String graph, Supplier<World.Builder> settings) {
    Graphs.checkName(graph);
    Map<String, Supplier<World.Builder>> more = new LinkedHashMap<>(secondWorlds);
    more.put(graph, settings);
    if (more.size() > SecondWorld.MAX_WORLDS) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          "At most %d graphs may have a second world. Keep the others in the first."
              .formatted(SecondWorld.MAX_WORLDS));
    }
    return new GraphModule(more);
  }

  @Override
  public String getName() {
    return "graph";
  }

  @Override
  public void install(Installation installation) {
    Map<String, Relations<?>> elsewhere = new HashMap<>();
    List<String> graphs = List.copyOf(secondWorlds.keySet());
    secondWorlds.forEach(
        (graph, settings) ->
            elsewhere.put(graph, SecondWorld.build(installation, graphs, graph, settings.get())));
    installation.extend(Graphs.class, new Graphs(installation, elsewhere));
  }
}
