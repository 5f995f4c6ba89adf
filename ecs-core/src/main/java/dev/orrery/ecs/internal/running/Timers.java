package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.UndoLog;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for their time. Whoever adds them also carries them out. Every change can be
 * undone.
 */
public final class Timers {
  public static final int MAX_WAITING = 1 << 22;

  /**
   * One call.
   *
   * @param due in simulated seconds
   * @param number counts all calls that were ever added
   * @param entity an id, or 0
   */
  public record Call(double due, long number, String name, long entity, String arguments) {}

  private final UndoLog undo;
  private final NavigableSet<Call> waiting =
      new TreeSet<>(Comparator.comparingDouble(Call::due).thenComparingLong(Call::number));
  private long added;

  public Timers(UndoLog undo) {
    this.undo = undo;
  }

  public void add(double due, String name, long entity, String arguments) {
    if (waiting.size() >= MAX_WAITING) {
      throw new WorldException(
          WorldException.Kind.LIMIT, MAX_WAITING + " calls wait for their time. Schedule fewer.");
    }
    Call call = new Call(due, added++, name, entity, arguments);
    waiting.add(call);
    if (undo.isActive()) {
      undo.push(
          () -> {
            waiting.remove(call);
            added--;
          });
    }
  }

  /**
   * Takes out the earliest call if it is due by this time; otherwise null. No atomic write may be
   * under way.
   */
  public @Nullable Call takeDue(double time) {
    return waiting.isEmpty() || waiting.first().due > time ? null : waiting.pollFirst();
  }

  /** In the order in which they are due. */
  public Collection<Call> waiting() {
    return waiting;
  }

  public long added() {
    return added;
  }

  public void restore(long count, List<Call> calls) {
    added = count;
    waiting.addAll(calls);
  }
}
