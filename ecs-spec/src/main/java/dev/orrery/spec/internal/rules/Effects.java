package dev.orrery.spec.internal.rules;

import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.expression.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The effects of one run or turn. They wait until all is evaluated, and then apply kind by kind.
 * The common ones wait as plain numbers, and so leave no garbage. In a serial rule, whose actions
 * mostly have one effect each before all apply, those are held in their appliers and need no queue.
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

  /** The same for effects that are an entity and up to three numbers, as their bits. */
  abstract static class Applier {
    /** The kind that most of its effects are. */
    private final Kind usual;

    private int number;

    /** Its bit in {@link #held}, and those of all that would have to apply after it. */
    private long bit;

    private long blockers = QUEUING;

    // The effect that it holds.
    private long id;
    private long a;
    private long b;
    private long c;

    Applier(Kind usual) {
      this.usual = usual;
    }

    abstract @Nullable String apply(long id, long a, long b, long c);
  }

  /**
   * The effects of some turns, where they wait in the queues of each kind, and what those skipped.
   */
  static final class Span {
    private final Effects owner;
    private final int[] starts;
    private final int[] ends;
    private final long skipped;
    private final @Nullable String lastSkip;

    private Span(Effects owner) {
      this.owner = owner;
      this.starts = owner.cuts;
      this.ends = owner.ends.clone();
      this.skipped = owner.skipped;
      this.lastSkip = owner.lastSkip;
    }
  }

  private static final long QUEUING = -1;
  private static final int KINDS = Kind.values().length;

  /** The number of an applier, an id, and three numbers. */
  private static final int STRIDE = 5;

  private static final int LEAST_ROOM = 4 * STRIDE;
  private static final int MOST_ROOM_KEPT = (1 << 13) * STRIDE;

  /** Whether resources may have changed. */
  boolean resourcesStale;

  /** Whether an entity may have come, gone, or gained or lost a component. */
  boolean reshaped;

  private final Work work;
  private final long[][] waiting = new long[KINDS][LEAST_ROOM];
  private final int[] ends = new int[KINDS];
  private final Applier general;
  private int[] cuts = new int[KINDS];
  private long skipped;
  private @Nullable String lastSkip;
  private ArrayList<Effect> objects = new ArrayList<>();
  private List<Emitted> emitted = new ArrayList<>();
  private Applier[] appliers = {};

  /** A bit for each kind of which any wait. */
  private int kinds;

  /** The appliers in the order in which their effects apply; none unless they may hold them. */
  private Applier[] holders = {};

  /** A bit for each of those that holds an effect; all bits once effects go to the queues. */
  private long held = QUEUING;

  Effects(Work work) {
    this.work = work;
    this.general =
        register(
            new Applier(Kind.EMIT) {
              @Override
              @Nullable String apply(long id, long index, long b, long c) {
                reshaped = true;
                return objects.get((int) index).apply();
              }
            });
  }

  static String nullValue(Object target) {
    return "The value for " + target + " was null.";
  }

  /** Comes once for each applier, in the order of the actions. */
  Applier register(Applier applier) {
    applier.number = appliers.length;
    appliers = Arrays.copyOf(appliers, appliers.length + 1);
    appliers[applier.number] = applier;
    return applier;
  }

  /** From now on, effects will be applied after each turn. All appliers are registered. */
  void expectSingleTurns() {
    if (appliers.length >= Long.SIZE) {
      return;
    }
    holders = appliers.clone();
    Arrays.sort(holders, Comparator.comparing(applier -> applier.usual));
    for (int i = holders.length - 1; i >= 0; i--) {
      boolean last = i == holders.length - 1 || holders[i + 1].usual != holders[i].usual;
      holders[i].bit = 1L << i;
      holders[i].blockers = holders[i].bit | (last ? 0 : holders[i + 1].blockers);
    }
    held = 0;
  }

  void add(Kind kind, Applier applier, long id, long a, long b, long c) {
    if ((held & applier.blockers) == 0 && kind == applier.usual) {
      held |= applier.bit;
      applier.id = id;
      applier.a = a;
      applier.b = b;
      applier.c = c;
    } else {
      queueHeld();
      queue(kind, applier, id, a, b, c);
    }
  }

  private void queueHeld() {
    for (long bits = held == QUEUING ? 0 : held; bits != 0; bits &= bits - 1) {
      Applier holder = holders[Long.numberOfTrailingZeros(bits)];
      queue(holder.usual, holder, holder.id, holder.a, holder.b, holder.c);
    }
    held = QUEUING;
  }

  @SuppressWarnings("EnumOrdinal") // The kinds apply in their order.
  private void queue(Kind kind, Applier applier, long id, long a, long b, long c) {
    work.keep(1);
    int index = kind.ordinal();
    int end = ends[index];
    long[] queue = waiting[index];
    if (end == queue.length) {
      queue = Arrays.copyOf(queue, 2 * end);
      waiting[index] = queue;
    }
    queue[end] = applier.number;
    queue[end + 1] = id;
    queue[end + 2] = a;
    queue[end + 3] = b;
    queue[end + 4] = c;
    ends[index] = end + STRIDE;
    kinds |= 1 << index;
  }

  void add(Kind kind, Effect effect) {
    queueHeld();
    queue(kind, general, 0, objects.size(), 0, 0);
    objects.add(effect);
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

  void sent(Emitted event) {
    emitted.add(event);
  }

  boolean areWaiting() {
    return held == QUEUING ? kinds != 0 : held != 0;
  }

  /** Applies all that waits. What the world refuses is skipped, unless it is past a limit. */
  void apply() {
    if (held == QUEUING) {
      applyQueues();
    } else {
      for (long bits = held; bits != 0; bits &= bits - 1) {
        Applier holder = holders[Long.numberOfTrailingZeros(bits)];
        apply(holder, holder.id, holder.a, holder.b, holder.c);
      }
    }
    holdNothing();
  }

  private void holdNothing() {
    held = holders.length == 0 ? QUEUING : 0;
  }

  private void applyQueues() {
    for (; kinds != 0; kinds &= kinds - 1) {
      int kind = Integer.numberOfTrailingZeros(kinds);
      int end = ends[kind];
      ends[kind] = 0;
      apply(this, kind, 0, end);
    }
    if (!objects.isEmpty()) {
      objects.clear();
    }
  }

  /** What has been added and skipped since the last cut. */
  Span cut() {
    Span span = new Span(this);
    cuts = span.ends;
    skipped = 0;
    lastSkip = null;
    return span;
  }

  /** Applies the effects of other lanes, as if they had been added here in this order. */
  void apply(List<Span> spans) {
    for (Span span : spans) {
      skipped += span.skipped;
      lastSkip = span.lastSkip == null ? lastSkip : span.lastSkip;
    }
    for (int kind = 0; kind < KINDS; kind++) {
      for (Span span : spans) {
        apply(span.owner, kind, span.starts[kind], span.ends[kind]);
        emitted.addAll(span.owner.emitted);
        span.owner.emitted.clear();
      }
    }
  }

  @SuppressWarnings("EnumOrdinal") // The queues are in the order of the kinds.
  private void apply(Effects owner, int kind, int start, int end) {
    long[] queue = owner.waiting[kind];
    // An event stays until the next flush.
    work.keep(kind == Kind.EMIT.ordinal() ? 0 : (start - end) / STRIDE);
    for (int at = start; at < end; at += STRIDE) {
      Applier applier = owner.appliers[(int) queue[at]];
      apply(applier, queue[at + 1], queue[at + 2], queue[at + 3], queue[at + 4]);
    }
  }

  private void apply(Applier applier, long id, long a, long b, long c) {
    try {
      String reason = applier.apply(id, a, b, c);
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

  RunReport report(long matched) {
    return new RunReport(matched, skipped, lastSkip, emitted);
  }

  /** Forgets a run, however it ended, and lets go of the room that a large one took. */
  void clear() {
    for (int kind = 0; kind < KINDS; kind++) {
      ends[kind] = 0;
      if (waiting[kind].length > MOST_ROOM_KEPT) {
        waiting[kind] = new long[LEAST_ROOM];
      }
    }
    Arrays.fill(cuts, 0);
    kinds = 0;
    holdNothing();
    objects = new ArrayList<>();
    emitted = new ArrayList<>();
    skipped = 0;
    lastSkip = null;
    resourcesStale = false;
    reshaped = false;
  }
}
