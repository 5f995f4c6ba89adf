package dev.orrery.spec.internal.expression.runtime;

import dev.orrery.spec.internal.data.Node;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Collects warnings while definitions are compiled. A warning points out something that is legal
 * but probably not intended.
 */
public final class Warnings {
  private static final int MOST = 32;

  /** The warnings so far; null outside a call of {@link #during}. */
  private @Nullable Set<String> found;

  private final Map<String, Node> graphsRead = new LinkedHashMap<>();
  private Predicate<String> isMade = graph -> true;

  public Warnings() {}

  /** Sets how to tell whether the world has, or may make, relations of a graph. */
  public void knowGraphsBy(Predicate<String> test) {
    isMade = test;
  }

  /** Does the work, and returns the warnings that it has led to. */
  public List<String> during(Runnable work) {
    Set<String> own = new LinkedHashSet<>();
    found = own;
    try {
      work.run();
      graphsRead.forEach(
          (graph, place) -> {
            if (!isMade.test(graph)) {
              add(
                  place,
                  "No rule or entity makes a relation of the graph '"
                      + graph
                      + "', so it is empty unless a request or a module does. Check its spelling.");
            }
          });
      return List.copyOf(own);
    } finally {
      found = null;
      graphsRead.clear();
    }
  }

  /** Adds a warning about a node of a document. */
  public void add(Node place, String message) {
    if (found != null && found.size() < MOST) {
      found.add(
          place.path().isEmpty()
              ? message
              : place.path().stream()
                  .map(step -> step.replace("~", "~0").replace("/", "~1"))
                  .collect(Collectors.joining("/", "At /", ": " + message)));
    }
  }

  public void graphRead(String graph, Node place) {
    if (found != null && graphsRead.size() < MOST) {
      graphsRead.putIfAbsent(graph, place);
    }
  }

  public boolean isListening() {
    return found != null;
  }
}
