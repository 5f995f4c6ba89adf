package dev.orrery.ecs.internal.values;

import dev.orrery.ecs.WorldException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where in a value an error lies, such as {@code route[2].x}. */
public record Place(@Nullable Place outer, String step, int depth) {
  public static final int MAX_DEPTH = 128;

  public static Place of(String name) {
    return new Place(null, name, 0);
  }

  public Place then(Object next) {
    if (depth == MAX_DEPTH) {
      throw WorldException.invalid(
          "Cannot set %s: the value nests more than %d levels deep. Flatten it."
              .formatted(steps().get(0), MAX_DEPTH));
    }
    return new Place(this, String.valueOf(next), depth + 1);
  }

  public WorldException refuse(String reason) {
    return refuse(WorldException.Kind.INVALID, reason);
  }

  public WorldException refuse(WorldException.Kind kind, String reason) {
    List<String> steps = steps();
    String path = String.join(".", steps);
    String shown = path.length() > 200 ? Names.quote(path) : path;
    return new WorldException(kind, "Cannot set " + shown + ": " + reason).within(steps);
  }

  public List<String> steps() {
    Deque<String> steps = new ArrayDeque<>();
    for (Place place = this; place != null; place = place.outer) {
      steps.addFirst(place.step);
    }
    return List.copyOf(steps);
  }
}
