package dev.orrery.graph;

import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where each graph of one world keeps its relations. */
final class Graphs {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");
  private static final int MAX_QUOTED = 80;

  private final Relations<Relation> here;
  private final Map<String, Relations<?>> elsewhere;
  private @Nullable String lastChecked;

  Graphs(Installation installation, Map<String, Relations<?>> elsewhere) {
    this.elsewhere = elsewhere;
    here =
        new Relations<>(
            installation.getWorld(),
            installation.declare(Relation.class).check((entity, relation) -> checkIsHere(relation)),
            Function.identity(),
            Function.identity(),
            Reference.Option.DIES_WITH_TARGET,
            Reference.Option.COPIED_WITH_ALL_TARGETS);
    installation.checkRestored(() -> here.each(this::checkIsHere));
  }

  static Graphs of(World world) {
    Graphs graphs = world.extension(Graphs.class);
    if (graphs == null) {
      throw new IllegalStateException(
          "This world has no graphs. Build it with .module(new GraphModule()).");
    }
    return graphs;
  }

  static void checkName(String graph) {
    if (!NAME.matcher(graph).matches()) {
      String shown =
          graph.length() <= MAX_QUOTED
              ? graph
              : graph.substring(0, graph.offsetByCodePoints(0, MAX_QUOTED / 2)) + "...";
      throw WorldException.invalid(
          "Cannot name a graph '%s': use 1 to 64 ASCII letters, digits, _ and -, with a letter or digit first."
              .formatted(shown));
    }
  }

  Relations<?> relationsOf(String graph) {
    return elsewhere.getOrDefault(graph, here);
  }

  SortedMap<String, Integer> relationCounts() {
    SortedMap<String, Integer> counts = new TreeMap<>();
    Consumer<Relation> count = relation -> counts.merge(relation.graph(), 1, Integer::sum);
    here.each(count);
    elsewhere.values().forEach(relations -> relations.each(count));
    return Collections.unmodifiableSortedMap(counts);
  }

  private void checkIsHere(Relation relation) {
    if (!relation.graph().equals(lastChecked)) {
      checkName(relation.graph());
    }
    if (elsewhere.containsKey(relation.graph())) {
      throw WorldException.invalid(
          "Cannot spawn a relation of '%s' here: that graph has a second world. Use Graph.getOrSpawn."
              .formatted(relation.graph()));
    }
    lastChecked = relation.graph();
  }
}
