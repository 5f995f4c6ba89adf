package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Notices what a write brings into being under nearly the name of something older. */
final class NearMisses {
  /** Names this short differ by one letter on purpose, as x and y do. */
  private static final int MIN_LENGTH = 5;

  private final Context context;
  private final Set<String> before;

  /** Must be made before the write. */
  NearMisses(Simulation simulation) {
    context = simulation.context();
    before = context.world().getComponents().getTypes().keySet();
  }

  /** Refuses a new resource's name if it looks misspelt: a bare value has no room for a warning. */
  static void refuseResource(String name, Collection<String> known) {
    String nearest = WorldException.nearest(name, known);
    if (nearest != null && Math.max(name.length(), nearest.length()) >= MIN_LENGTH) {
      throw WorldException.invalid(
          "Unknown resource '%s'. Did you mean '%s'? To make a new one, send {type, value}."
              .formatted(name, nearest));
    }
  }

  /** The reply, with {@code warnings} if there are any. */
  Map<String, @Nullable Object> addTo(Map<String, @Nullable Object> reply) {
    List<String> warnings = new ArrayList<>();
    for (String name : context.components().keySet()) {
      String nearest =
          before.contains(name) || name.length() < MIN_LENGTH
              ? null
              : WorldException.nearest(name, before);
      if (nearest != null) {
        warnings.add(
            "'%s' is a new component. Did you mean '%s'? A strict world would refuse it."
                .formatted(name, nearest));
      }
    }
    if (!warnings.isEmpty()) {
      reply.put("warnings", warnings);
    }
    return reply;
  }
}
