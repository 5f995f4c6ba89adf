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

/**
 * Detects likely typos: a component or resource that a write creates with nearly the name of an
 * existing one.
 */
final class NearMisses {
  /**
   * Shorter names are not checked, since they often differ by one letter on purpose, as x and y do.
   */
  private static final int MIN_LENGTH = 5;

  private final Context context;
  private final Set<String> before;

  /** Records the existing component names, so it must be called before the write. */
  NearMisses(Simulation simulation) {
    context = simulation.context();
    before = context.world().getComponents().getTypes().keySet();
  }

  /**
   * Throws if a new resource's name looks misspelt. A warning is not possible, because the reply is
   * a bare value.
   */
  static void refuseResource(String name, Collection<String> known) {
    String nearest = WorldException.nearest(name, known);
    if (nearest != null && Math.max(name.length(), nearest.length()) >= MIN_LENGTH) {
      throw WorldException.invalid(
          "Unknown resource '%s'. Did you mean '%s'? To make a new one, send {type, value}."
              .formatted(name, nearest));
    }
  }

  /**
   * Adds {@code warnings} to a reply if any new component that the write did not declare looks
   * misspelt, and returns the reply.
   */
  Map<String, @Nullable Object> addTo(Map<String, @Nullable Object> reply) {
    List<String> warnings = new ArrayList<>();
    for (String name : context.components().keySet()) {
      String nearest =
          before.contains(name)
                  || name.length() < MIN_LENGTH
                  || context.world().access().accessor(name).isDeclared()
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
