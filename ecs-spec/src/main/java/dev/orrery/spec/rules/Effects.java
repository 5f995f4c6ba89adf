package dev.orrery.spec.rules;

import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.expression.Work;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The effects of one run or turn. They wait until all is evaluated, and then apply kind by kind.
 */
final class Effects {
  /** The kinds, in the order in which they apply. */
  enum Kind {
    SET_OWN,
    SET_OTHER,
    INCREASE,
    SPAWN,
    REMOVE,
    DESPAWN,
    EMIT
  }

  /** An effect that finds its target gone says why it is skipped; otherwise null. */
  interface Effect {
    @Nullable String apply();
  }

  private static final Kind[] KINDS = Kind.values();

  final List<Emitted> emitted = new ArrayList<>();
  long skipped;
  @Nullable String lastSkip;

  /** Whether resources, or the entities that they refer to, may have changed. */
  boolean resourcesStale;

  private final Work work;
  private final Map<Kind, List<Effect>> waiting = new EnumMap<>(Kind.class);

  Effects(Work work) {
    this.work = work;
  }

  static String nullValue(Object target) {
    return "The value for " + target + " was null.";
  }

  void add(Kind kind, Effect effect) {
    work.keep(1);
    waiting.computeIfAbsent(kind, unused -> new ArrayList<>()).add(effect);
  }

  /** Adds an effect that only the world can refuse. */
  void addAction(Kind kind, Runnable action) {
    add(
        kind,
        () -> {
          action.run();
          return null;
        });
  }

  void skip(String reason) {
    skipped++;
    lastSkip = reason;
  }

  /** Applies all that waits. What the world refuses is skipped, unless it is past a limit. */
  void apply() {
    for (Kind kind : KINDS) {
      List<Effect> effects = waiting.get(kind);
      if (effects != null && !effects.isEmpty()) {
        for (int i = 0; i < effects.size(); i++) {
          applyOrSkip(effects.get(i));
        }
        // An event stays until the next flush.
        work.keep(kind == Kind.EMIT ? 0 : -effects.size());
        effects.clear();
      }
    }
  }

  private void applyOrSkip(Effect effect) {
    try {
      String reason = effect.apply();
      if (reason != null) {
        skip(reason);
      }
    } catch (WorldException refusal) {
      if (refusal.getKind() == WorldException.Kind.LIMIT) {
        throw refusal;
      }
      skip(refusal.getMessage());
    }
  }
}
